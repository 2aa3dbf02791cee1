"""Which project and branch a folder belongs to."""
