"""Memory for coding agents that knows when the code has moved on."""

__version__ = "0.1.0"
