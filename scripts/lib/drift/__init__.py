"""Anchors, and whether the code under them has changed."""
