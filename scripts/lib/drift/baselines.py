"""The code as it was when a note was confirmed, masked and kept on this machine, to show what changed."""

from __future__ import annotations

import os
import re

from ..store import files
from ..store.secrets import masked
from ..store.state import state_path
from .piece import text_digest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..memory import Memory
    from .piece import Piece

_CREDENTIALS = (
    r"(?i)(?:^|/)(?:\.env(?:\..*)?|.*\.(?:env|pem|key|tfvars|tfstate)|\.(?:npmrc|netrc|pypirc|pgpass|htpasswd)"
    r"|id_[a-z0-9]+|(?:credentials|secrets?)(?:\.(?:json|ya?ml|toml|ini|txt))?)$"
)


def is_private(path: str) -> bool:
    """Masking knows secrets by their look, which is not enough for a file that holds nothing else."""
    return re.search(_CREDENTIALS, path) is not None


def _path(home: str, digest: str) -> str:
    return state_path(home, "baselines", digest[:40] if digest.isalnum() else "-")


def keep(memory: Memory, path: str, piece: Piece) -> None:
    file = _path(memory.home, piece.text_digest)
    if is_private(path) or os.path.exists(file) or any(tx.dry_run for tx in memory.changes[-1:]):
        return
    os.makedirs(memory.home, mode=0o700, exist_ok=True)
    files.write_atomically(file, masked(piece.text))


def texts(home: str, fingerprints: list[str]) -> list[str]:
    kept = [files.read_exact(_path(home, text_digest(known))) for known in fingerprints]
    return [text for text in kept if text is not None]


def first_kept(home: str, fingerprints: list[str]) -> int | None:
    """When this machine first confirmed the code, in nanoseconds."""
    paths = [_path(home, text_digest(known)) for known in fingerprints]
    return min([os.stat(path).st_mtime_ns for path in paths if os.path.exists(path)], default=None)
