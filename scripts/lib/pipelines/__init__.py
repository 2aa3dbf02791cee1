"""The pipelines of `moorings run`."""
