"""The checks and repairs behind doctor."""
