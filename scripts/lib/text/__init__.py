"""Language handling that needs no store."""
