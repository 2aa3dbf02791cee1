"""The disposable SQLite mirror of the store's files."""
