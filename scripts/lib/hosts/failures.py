"""Why hooks failed: the latest reason for each event, for `doctor`. hooks/moorings.sh writes these too."""

from __future__ import annotations

import os
from contextlib import suppress

from ..errors import MooringsError
from ..store.files import names_in, write_atomically
from ..store.layout import store_home
from ..store.secrets import masked
from ..store.state import state_path

FOLDER = "hook-failures"
LONGEST_REASON = 500


def record_failure(event: str, error: Exception) -> None:
    home = store_home()
    reason = error.message if isinstance(error, MooringsError) else f"{type(error).__name__}: {error}"
    if os.path.isdir(home):
        with suppress(OSError):  # `doctor` sees for itself that a store cannot be written
            write_atomically(state_path(home, FOLDER, event), masked(reason)[:LONGEST_REASON])


def failure_files(home: str) -> list[str]:
    """One for each event, named after it."""
    return [state_path(home, FOLDER, name) for name in names_in(state_path(home, FOLDER))]
