"""How the store changes: the transaction, its journal, git commits and undo."""
