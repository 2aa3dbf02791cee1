"""Check Moorings with the real clients: `make test-hosts`, or `python run.py PREFIX [SCENARIO...]`.

PREFIX is where `npm install` put the clients of package.json. Needs Linux, unshare, git and Node 20 or later.
"""

import json
import shutil
import sys
from pathlib import Path

from harness import Claude, Codex, Gemini, isolate, write

ROOT = Path(__file__).resolve().parents[3]
PROMPT = "Carry out the change we discussed"


def loop(client):
    """A session that reads and edits an anchored file, searches through MCP, and is then resumed."""
    client.moorings("capture", "Deploys wait for MARKSTART", "--type", "constraint")
    # Captured once the session is under way, so that only the hook on reading can bring it.
    capture = ("capture", "The rate is set by MARKFILE", "--type", "fact", "--anchor", "src/cart.py::TAX")
    notes = []
    steps = [
        {**client.read_step(), "before": lambda: notes.append(client.moorings(*capture)["id"])},
        client.edit_step(),
        *client.tool_steps("memory_search", query="deploys"),
        {"text": "Raised the rate: MARKSUMMARY"},
    ]
    run = client.ask(PROMPT, steps=steps)
    yield "the client exits 0", run.code == 0, run
    yield (
        "the context is in the first request, once",
        [r.count("Deploys wait") for r in run.requests[:1]] == [1],
        run,
    )
    yield "the MCP server is in the first request", run.first_with(client.server_mark) == 0, run
    yield (
        "the instructions and skills are in it",
        all(run.first_with(t) == 0 for t in client.guide_marks),
        run,
    )
    yield "reading the file brings its note", run.first_with("MARKFILE") == 1, run
    yield (
        "the edit brings the stale warning",
        notes and run.first_with(f"moorings confirm {notes[0]}") == 2,
        run,
    )
    yield "an MCP search finds a note", run.requests and run.requests[-1].count("Deploys wait") > 1, run
    resumed = client.ask("Remember that staging is reset by MARKINBOX", *client.resume)
    yield "a resumed session still has the first prompt", resumed.first_with(PROMPT) == 0, resumed
    later = client.ask("Hello")
    yield "the next session has the hand-off", later.first_with("MARKSUMMARY") == 0, later
    yield "and what the user asked to remember", later.first_with("MARKINBOX") == 0, later
    problems = [p["message"] for p in client.moorings("doctor")["problems"] if "approve" not in p["message"]]
    yield f"doctor finds no fault {problems or ''}", not problems, later


def installed(kind, *flags):
    def scenario(prefix):
        with kind(prefix) as client:
            write(client.project / "AGENTS.md", "MARKAGENTS\n")
            client.run("git", "add", ".")
            before = client.run("git", "status", "--porcelain")
            client.moorings("install", client.name, *flags)
            if "--shared" not in flags:
                yield "git status is unchanged", client.run("git", "status", "--porcelain") == before, None
            yield from loop(client)
            if kind is Claude:
                yield from claude_extras(client)
            elif kind is Codex:
                yield from codex_extras(client)
            shutil.rmtree(client.home / ".local/share/moorings")
            run = client.ask("Hello")
            yield (
                "the client works on with Moorings gone",
                run.code == 0 and run.first_with("Hello") == 0,
                run,
            )

    return scenario


def claude_extras(client):
    task = {
        "description": "Look",
        "prompt": "MARKSUB",
        "subagent_type": "general-purpose",
        "run_in_background": False,
    }
    run = client.ask("Delegate", steps=[{"tool": "Agent", "args": task}])
    yield "AGENTS.md still loads", run.first_with("MARKAGENTS") == 0, run
    inner = [request for request in run.requests if "MARKSUB" in request and '"Delegate' not in request]
    yield "a subagent gets the context", inner and "MARKSTART" in inner[0], run
    client.ask("/compact", "--continue")
    run = client.ask("Carry on", "--continue")
    yield "the context comes again after compaction", run.first_with("MARKSTART") == 0, run
    client.file.write_text("TAX = 1\n")
    failing = {"tool": "Bash", "args": {"command": "echo 'TAX = 3' > src/cart.py && false"}}
    run = client.ask("Raise it", "--allowedTools", "Bash", steps=[failing])
    yield "an edit by a command that fails brings the warning", run.first_with("After this edit") == 1, run


def codex_extras(client):
    steps = [{"tool": "exec_command", "args": {"cmd": "true"}, "tokens": 90000}, {"text": "summary"}]
    run = client.ask("Fill the context", "-c", "model_auto_compact_token_limit=50000", steps=steps)
    compacted = [request for request in run.requests[1:] if "function_call_output" not in request]
    yield "the context comes again after compaction", compacted and "MARKSTART" in compacted[-1], run
    client.file.write_text("TAX = 1\n")
    script = f"await tools.apply_patch({json.dumps(client.edit_step()['raw'])})"
    run = client.ask("Raise it", "-m", "gpt-6.3-astra", steps=[{"tool": "exec", "raw": script}])
    yield "an edit in code mode brings the warning", run.first_with("After this edit") == 1, run


def worktree(prefix):
    """A worktree has none of the files that `install` wrote into the first checkout."""
    with Claude(prefix) as client:
        client.moorings("install", "claude")
        client.moorings("capture", "Deploys wait for MARKSTART", "--type", "constraint")
        client.run("git", "worktree", "add", "--quiet", "../second")
        client.project = client.home / "second"
        run = client.ask("Hello")
        yield "the context is in the first request", run.first_with("MARKSTART") == 0, run
        yield "the MCP server is in the first request", run.first_with(client.server_mark) == 0, run


def plugin(prefix):
    with Claude(prefix) as client:
        source = client.root / "plugin"
        for folder in (".claude-plugin", "hooks", "conventions"):
            shutil.copytree(ROOT / folder, source / folder)
        (client.home / ".local/bin").mkdir(parents=True)
        (client.home / ".local/bin/moorings").symlink_to(Path(sys.executable).with_name("moorings"))
        for words in (("validate", source), ("marketplace", "add", source), ("install", "moorings@moorings")):
            run = client.cli("plugin", *words)
            yield f"claude plugin {words[0]}", run.code == 0, run
        client.server, client.guide_marks = "mcp__plugin_moorings_moorings", ["moorings-capture"]
        yield from loop(client)


SCENARIOS = {
    "claude": installed(Claude),
    "claude-global": installed(Claude, "--global"),
    "claude-shared": installed(Claude, "--shared"),
    "claude-worktree": worktree,
    "claude-plugin": plugin,
    "codex": installed(Codex),
    "codex-shared": installed(Codex, "--shared"),
    "gemini": installed(Gemini),
    "gemini-shared": installed(Gemini, "--shared"),
}


def main(prefix, *names):
    isolate()
    results = []
    for name in names or SCENARIOS:
        print(name)
        for check, passed, run in SCENARIOS[name](Path(prefix).resolve()):
            results.append(bool(passed))
            print("  ok  " if passed else "  FAIL", check, flush=True)
            if not passed and run:
                print("      ", run.output[-500:].replace("\n", "\n       "))
    print(f"{sum(results)} of {len(results)} checks passed")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
