"""The life cycle of branch memory."""
