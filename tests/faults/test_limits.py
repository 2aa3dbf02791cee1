"""Input past each limit is refused by a process whose memory and CPU time are capped."""

import json
import resource
import subprocess
import sys
from pathlib import Path

import pytest
from support import MOORINGS

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")

MIB = 1 << 20
LARGE_TEXT = "word " * (MIB // 5 + 1)
LARGE_TITLE = "word " * 14_000
DEEP = "[" * 100_000 + "]" * 100_000
ALIAS_BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}x]\n" for n in range(20))


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (400 * MIB, 400 * MIB))
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))


def run(repo, *arguments, stdin=subprocess.DEVNULL):
    command = [*MOORINGS, "--format", "json", *map(str, arguments)]
    return subprocess.run(command, cwd=repo.path, stdin=stdin, capture_output=True, text=True, preexec_fn=cap)


def huge(path, start=""):
    """Far more than the cap allows in memory. It is sparse, so it takes no room."""
    with path.open("w") as file:
        file.write(start)
        file.truncate(4096 * MIB)
    return path


def plan(**operation):
    return json.dumps({"proposals": [{"id": "a", "operations": [{"op": "create", **operation}]}]})


def is_refusal(answer, cause):
    return cause in answer["error"]["message"] and len(answer["error"]["message"]) < 2000


@pytest.mark.parametrize(
    ("arguments", "limit"),
    [
        (["save"], "1 MiB"),
        (["capture"], "1 MiB"),
        (["trace"], "1 MiB"),
        (["apply"], "16 MiB"),
        (["capture", "--summary-json", "-"], "16 MiB"),
        (["import", "-"], "16 MiB"),
        (["import", "huge.jsonl"], "16 MiB"),
    ],
)
def test_a_command_does_not_read_on_past_its_limit(repo, store, arguments, limit):
    with huge(repo.path / "huge.jsonl", '{"body": "').open() as stdin:
        done = run(repo, *arguments, stdin=stdin)
    assert done.returncode == 2 and is_refusal(json.loads(done.stdout), limit)
    assert not list(store.rglob("*.md"))


FILES = {
    "a plan's text": ("apply", "in.json", plan(body=LARGE_TEXT), "1 MiB"),
    "a plan's title": ("apply", "in.json", plan(body="Text", title=LARGE_TITLE), "64 KiB"),
    "a plan's tags": ("apply", "in.json", plan(body="Text", tags=[f"t{n}" for n in range(50_000)]), "64 KiB"),
    "a deep plan": ("apply", "in.json", DEEP, "not valid JSON"),
    "a million faults": ("apply", "in.json", json.dumps({"proposals": [0] * MIB}), "not valid"),
    "a summary's text": ("capture --summary-json", "in.json", json.dumps({"risks": LARGE_TEXT}), "1 MiB"),
    "a line's text": ("import", "in.jsonl", json.dumps({"body": LARGE_TEXT}), "1 MiB"),
    "a line's title": ("import", "in.jsonl", json.dumps({"body": "Text", "title": LARGE_TITLE}), "64 KiB"),
    "a deep line": ("import", "in.jsonl", f'{{"body": "Text", "due": {DEEP[99_500:100_500]}}}', "32 levels"),
    "a large file": ("import", "in.md", LARGE_TEXT, "1 MiB"),
}


@pytest.mark.parametrize("case", FILES)
def test_a_file_with_a_part_past_its_limit_is_refused(repo, store, case):
    command, name, text, cause = FILES[case]
    done = run(repo, *command.split(), repo.write(name, text))
    assert done.returncode == 2 and is_refusal(json.loads(done.stdout), cause)
    assert not list(store.rglob("*.md"))


def test_files_past_a_limit_in_the_store_are_named_and_cost_only_themselves(repo):
    folder = Path(repo.capture("Orders ship daily")["path"]).parent
    headers = {"bomb": ALIAS_BOMB, "deep": f"a: {DEEP[90_000:110_000]}\n", "long": f"title: {LARGE_TITLE}\n"}
    for name, header in headers.items():
        (folder / f"{name}.md").write_text(f"---\n{header}---\nText\n")
    huge(folder / "huge.md", LARGE_TEXT * 2)
    found = json.loads(run(repo, "search", "orders").stdout)["results"]
    assert [hit["body"] for hit in found] == ["Orders ship daily"]
    problems = json.loads(run(repo, "doctor").stdout)["problems"]
    assert {Path(p["path"]).stem for p in problems if "limit of" in p["message"]} == {*headers, "huge"}


def test_a_hook_drops_a_payload_past_the_limit(repo):
    repo.json("init")
    deep = repo.write("deep.json", f'{{"prompt": {DEEP}}}')
    for payload, cause in ((huge(repo.path / "huge.json", '{"prompt": "'), "16 MiB"), (deep, "whole JSON")):
        with payload.open() as stdin:
            done = run(repo, "hook", "prompt", stdin=stdin)
        assert (done.returncode, done.stdout) == (0, "")
        assert cause in json.dumps(repo.json("doctor", status=1))


def test_the_mcp_server_refuses_and_goes_on(repo, mcp_server):
    call = mcp_server(preexec_fn=cap)
    assert is_refusal(call("update", json.dumps({"content": LARGE_TEXT})), "1 MiB")
    assert is_refusal(call("update", json.dumps({"content": "Text", "title": LARGE_TITLE})), "64 KiB")
    assert is_refusal(call("update", json.dumps({"content": LARGE_TEXT * 17})), "16 MiB")
    assert is_refusal(call("update", f'{{"tags": {DEEP}}}'), "not valid JSON")
    assert call("update", '{"content": "Orders ship daily"}')["change"]
    assert repo.bodies("--all") == ["Orders ship daily"]


def test_the_web_page_refuses_and_goes_on(repo, web_server):
    post = web_server(preexec_fn=cap)
    assert is_refusal(post("save", json.dumps({"body": LARGE_TEXT})), "1 MiB")
    assert is_refusal(post("capture", json.dumps({"body": "Text", "title": LARGE_TITLE})), "64 KiB")
    assert is_refusal(post("apply", plan(body=LARGE_TEXT * 17)), "16 MiB")
    assert is_refusal(post("apply", DEEP), "not valid JSON")
    assert post("save", '{"body": "Orders ship daily"}')["change"]
    assert repo.bodies("--all") == ["Orders ship daily"]


def test_a_header_line_of_spaces_up_to_the_limit_is_read_in_good_time(repo):
    path = Path(repo.capture("Logs rotate")["path"])
    for number in range(40):
        path.with_name(f"{number}.md").write_text("---\ntitle: a\nb" + " " * 60_000 + "c\n---\nText\n")
    assert repo.json("list")["total"] == 41
