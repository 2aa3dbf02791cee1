"""Shell wrappers and host configuration templates."""
