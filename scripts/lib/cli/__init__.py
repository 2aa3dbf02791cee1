"""Argument parsing and output for the command scripts."""
