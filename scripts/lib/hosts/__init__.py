"""Wiring Moorings into agent hosts."""
