"""Read a host's payload without ever waiting on it for long."""

from __future__ import annotations

import json
import os
import select
import time

from ..errors import MooringsError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_LARGEST = 16 * 1024 * 1024


def read_payload(deadline: float) -> dict[str, Any]:
    """The JSON object on stdin, as soon as it is whole. No input, as when run by hand, is an empty one."""
    if os.isatty(0):
        return {}
    data = bytearray()
    while _has_input(deadline - time.monotonic()):
        chunk = os.read(0, 1 << 20)
        data += chunk
        if len(data) > _LARGEST:
            raise _bad("is larger than 16 MiB")
        if chunk and not (chunk.rstrip().endswith(b"}") and not _has_input(0)):
            continue
        try:
            payload = json.loads(data.decode("utf-8-sig", "replace").strip() or "{}")
        except (ValueError, RecursionError) as error:
            if chunk:
                continue
            raise _bad(f"is not whole JSON ({error})") from error
        if not isinstance(payload, dict):
            raise _bad("is not a JSON object")
        return payload
    raise _bad("did not arrive in time: stdin was left open")


def storable(text: str) -> str:
    """JSON can hold a NUL, or half of a surrogate pair where a host cut a text short; a file cannot."""
    return text.encode(errors="replace").decode().replace("\0", "")


def _has_input(seconds: float) -> bool:
    return seconds >= 0 and bool(select.select([0], [], [], seconds)[0])


def _bad(cause: str) -> MooringsError:
    return MooringsError("bad_payload", f"the host's payload {cause}")
