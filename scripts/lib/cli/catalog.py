"""The commands, as `moorings --help` groups them. Each is the script of the same name, with `_` for `-`."""

from __future__ import annotations

GROUPS = {
    "Write": {
        "capture": "write a note",
        "save": "put raw text in the inbox",
        "trace": "record a piece of work in short-term memory",
        "edit": "change a record",
        "archive": "put a record away, or purge it",
        "restore": "bring an archived record back",
        "undo": "take back a change",
    },
    "Read": {
        "context": "what an agent should know now",
        "search": "ranked search",
        "list": "filter and page",
        "show": "one record, with its links",
        "history": "past changes",
    },
    "Notice change": {
        "detect-changes": "changed code and the notes it touches",
        "confirm": "say that a stale note still holds",
        "mark-dirty": "flag a note or the project for another look",
        "suggest": "what memory needs next",
    },
    "Curate": {
        "groom": "sort the inbox",
        "distill": "fold traces into notes",
        "tidy": "find stale, duplicate, contradictory and expired notes",
        "graduate": "promote a finished branch's notes",
        "apply": "carry out a plan",
        "insight": "record or close an insight",
        "branch": "manage branch memory",
        "session": "start or end an agent session",
        "doctor": "check the store and the installation",
    },
    "Connect": {
        "init": "set up the store, a folder without git, or shared notes",
        "install": "wire Moorings into agent hosts",
        "uninstall": "take it out again",
        "import": "bring memory in",
        "export": "write records as JSON Lines",
        "sync": "share memory between machines through git",
        "ui": "browse and review in a web page",
        "mcp": "serve MCP on standard input and output",
        "hook": "answer an agent host's event",
        "run": "run a pipeline",
    },
}
COMMANDS = {name: summary for group in GROUPS.values() for name, summary in group.items()}
