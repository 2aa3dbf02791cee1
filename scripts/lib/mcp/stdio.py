"""JSON-RPC 2.0, one message a line. The official SDK takes longer to import than hosts wait for a server."""

from __future__ import annotations

import json
import os
import sys

from ..store.limits import MESSAGE_BYTES, describe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Json = dict[str, Any]
    Answer = Callable[[str, Json], Json]

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602
INTERNAL_ERROR = -32603
LONGEST_BATCH = 100


class ProtocolError(Exception):
    """A fault of the client or the server. What a model can put right is a tool's result instead."""

    def __init__(self, code: int, message: str) -> None:
        super().__init__(message)
        self.code = code


def serve(answer: Answer) -> None:
    """Reply to each request with `answer(method, params)`, until the client closes either stream."""
    source, sink = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a stray print must not reach the client
    try:
        while line := source.readline(MESSAGE_BYTES + len(b"\r\n")):
            if len(line.rstrip(b"\r\n")) > MESSAGE_BYTES:
                while line and not line.endswith(b"\n"):
                    line = source.readline(1 << 16)
                cause = f"The message is over the limit of {describe(MESSAGE_BYTES)}."
                reply: Json | list[Json] | None = _failure(None, INVALID_REQUEST, cause)
            else:
                reply = _reply_to_line(line, answer) if line.strip() else None
            if reply:
                sink.write(to_text(reply).encode(errors="backslashreplace") + b"\n")
                sink.flush()
    except (BrokenPipeError, KeyboardInterrupt):
        return


def to_text(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _reply_to_line(line: bytes, answer: Answer) -> Json | list[Json] | None:
    try:
        message = json.loads(line)
    except (ValueError, RecursionError) as error:
        return _failure(None, PARSE_ERROR, f"The line is not valid JSON: {error}.")
    if not isinstance(message, list):
        return _reply(message, answer)
    if not 0 < len(message) <= LONGEST_BATCH:
        return _failure(None, INVALID_REQUEST, f"A batch holds 1 to {LONGEST_BATCH} messages.")
    return [reply for each in message if (reply := _reply(each, answer))]


def _reply(message: object, answer: Answer) -> Json | None:
    if not isinstance(message, dict):
        return _failure(None, INVALID_REQUEST, "A message is a JSON object.")
    method, params = message.get("method"), message.get("params")
    is_notification = isinstance(method, str) and "id" not in message
    is_response = method is None and ("result" in message or "error" in message)
    if is_notification or is_response:
        return None
    request_id = message["id"] if type(message.get("id")) in (str, int) else None
    if request_id is None or not isinstance(method, str):
        return _failure(request_id, INVALID_REQUEST, "A request needs a method, and a string or integer id.")
    if not isinstance(params, dict | None):
        return _failure(request_id, INVALID_PARAMS, "`params` must be an object.")
    try:
        return {"jsonrpc": "2.0", "id": request_id, "result": answer(method, params or {})}
    except ProtocolError as error:
        return _failure(request_id, error.code, str(error))
    except Exception as error:
        from ..store.crash import unexpected
        from ..store.secrets import masked

        fault = unexpected(error)
        return _failure(request_id, INTERNAL_ERROR, masked(f"{fault.message} {fault.hint}"))


def _failure(request_id: str | int | None, code: int, message: str) -> Json:
    return {"jsonrpc": "2.0", "id": request_id, "error": {"code": code, "message": message}}
