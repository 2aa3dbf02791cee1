# Settings for Moorings. docs/commands.md lists them all.
format: 1
types: [runbook]
