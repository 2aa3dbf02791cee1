"""JSON Schemas shared by every script."""
