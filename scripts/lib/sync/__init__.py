"""Sharing a store through git remotes."""
