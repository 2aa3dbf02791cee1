"""A fault of Moorings' own: its traceback goes to a file, and the user gets a short message."""

from __future__ import annotations

import sys
import traceback

from ..errors import MooringsError
from .layout import store_home
from .secrets import masked
from .state import save_state, state_path


def unexpected(error: Exception) -> MooringsError:
    details, hint = masked(traceback.format_exc()), "Please report it."
    try:
        save_state(store_home(), "crash.json", {"python": sys.version, "traceback": details.splitlines()})
        hint = f"Please report it, with {state_path(store_home(), 'crash.json')}."
    except OSError:
        hint += f"\n{details}"
    return MooringsError("internal", f"Moorings met a fault of its own: {error!r}.", hint)
