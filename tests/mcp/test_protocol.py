import json
import os
import subprocess
import sys

import pytest
from support import MOORINGS

LIMIT = 16 << 20


def request(method, params=None, id=1):
    return json.dumps({"jsonrpc": "2.0", "id": id, "method": method, "params": params}).encode()


def tool_call(name, **arguments):
    return request("tools/call", {"name": name, "arguments": arguments})


def exchange(repo, *lines, options=(), **environment):
    """Every reply to these lines; the server has to be answering still, and to end when its input does."""
    stream = b"\n".join([*lines, request("ping", id="last")])
    done = subprocess.run(
        [*MOORINGS, "mcp", *options],
        input=stream,
        cwd=repo.path,
        env={**os.environ, **environment},
        capture_output=True,
        timeout=120,
    )
    assert (done.returncode, done.stderr) == (0, b"")
    *replies, last = [json.loads(line.decode()) for line in done.stdout.splitlines()]
    assert last == {"jsonrpc": "2.0", "id": "last", "result": {}}
    return replies


def test_the_sdk_client_gets_four_annotated_tools_and_instructions(connect, repo):
    agent = connect(repo.path)
    tools = {tool.name: tool.annotations for tool in agent.tools()}
    assert list(tools) == ["memory_load", "memory_update", "memory_search", "memory_review"]
    assert [name for name, hints in tools.items() if hints.read_only_hint] == ["memory_load", "memory_search"]
    assert all(hints.open_world_hint is False and not hints.destructive_hint for hints in tools.values())
    assert all(name in agent.client.instructions[:512] for name in tools)


def test_the_default_tool_list_fits_its_budget_however_it_is_spaced(repo):
    [reply] = exchange(repo, request("tools/list"))
    assert len(json.dumps(reply).encode()) <= 3900


def test_listing_tools_loads_nothing_of_the_store_and_writes_nothing(repo, store):
    command = [sys.executable, "-X", "importtime", *MOORINGS[1:], "mcp", "--repo", repo.path]
    lines = request("initialize") + b"\n" + request("tools/list")
    done = subprocess.run(command, input=lines, capture_output=True, timeout=60)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}
    assert b"memory_load" in done.stdout and "moorings.lib.mcp.server" in loaded
    assert not loaded & {"argparse", "sqlite3", "typing", "ctypes", "moorings.lib.memory", "fastjsonschema"}
    assert not store.exists()


def test_a_known_protocol_version_is_echoed_and_an_unknown_one_gets_the_newest(repo):
    asked = ["2024-11-05", "2025-06-18", "1999-01-01", ["odd"]]
    replies = exchange(repo, *[request("initialize", {"protocolVersion": version}) for version in asked])
    agreed = [reply["result"]["protocolVersion"] for reply in replies]
    assert agreed == ["2024-11-05", "2025-06-18", "2025-11-25", "2025-11-25"]


def test_each_bad_line_gets_its_error_and_the_server_goes_on(repo):
    cases = [
        (b'{"jsonrpc": "2.0", "id": 1, "meth', -32700),
        (b"\xff\xfe\xfd", -32700),
        (b"Content-Length: 52", -32700),
        (b"[" * 200_000, -32700),
        (b'{"id": ' + b"9" * 5000 + b', "method": "ping"}', -32700),
        (b"null", -32600),
        (b"[]", -32600),
        (b"{}", -32600),
        (b'{"id": NaN, "method": "ping"}', -32600),
        (b'{"id": {}, "method": "ping"}', -32600),
        (b'{"id": 1, "method": 7}', -32600),
        (request("server/discover"), -32601),
        (request("\ud800"), -32601),
        (request("tools/call", ["memory_load"]), -32602),
        (request("tools/call", {"name": ["memory_load"]}), -32602),
        (request("tools/call", {"name": "memory_load", "arguments": "all"}), -32602),
        (tool_call("memory_delete", id="x"), -32602),
    ]
    replies = exchange(repo, *[line for line, _ in cases])
    assert [reply["error"]["code"] for reply in replies] == [code for _, code in cases]


def test_notifications_responses_and_blank_lines_get_no_reply(repo, store):
    silent = [
        b"",
        b"  \r",
        b'{"jsonrpc": "2.0", "method": "notifications/initialized"}',
        b'{"method": "tools/call", "params": {"name": "memory_update", "arguments": {"content": "x"}}}',
        b'{"jsonrpc": "2.0", "id": 4, "result": {}}',
        b'[{"jsonrpc": "2.0", "method": "notifications/cancelled"}]',
    ]
    assert exchange(repo, *silent) == []
    assert not store.exists()


def test_ids_come_back_as_sent_through_a_bom_crlf_and_a_batch(repo):
    zero, odd, batch = exchange(
        repo,
        b"\xef\xbb\xbf" + request("ping", id=0) + b"\r",
        request("ping", id="\ud800缓"),
        b"[" + request("ping", id=2) + b"," + request("ping", id=3) + b"]",
    )
    assert [reply["id"] for reply in (zero, odd, *batch)] == [0, "\ud800缓", 2, 3]


def test_a_message_is_taken_up_to_the_limit_and_refused_once_past_it(repo):
    at, over, far_over = exchange(
        repo, *[request("ping").ljust(size) for size in (LIMIT, LIMIT + 1, LIMIT * 2)]
    )
    assert at["result"] == {}
    assert over == far_over and "16 MiB" in over["error"]["message"]


def test_bad_arguments_are_results_that_name_the_cause(repo, store):
    cases = [
        (tool_call("memory_search"), "query"),
        (tool_call("memory_search", query="  "), "empty"),
        (tool_call("memory_search", query="a\ud800"), "surrogate"),
        (tool_call("memory_search", query="a", limit=0), "limit"),
        (tool_call("memory_search", query="a", offset=10**30), "offset"),
        (tool_call("memory_search", query="a", limit=float("nan")), "limit"),
        (tool_call("memory_load", tags="a"), "tags"),
        (tool_call("memory_load", tags=["a"] * 5000), "tags"),
        (tool_call("memory_load", date="01/02/2031"), "day-first"),
        (tool_call("memory_load", id="../../etc/passwd"), "memory_search"),
        (tool_call("memory_update", text="a"), "content"),
        (tool_call("memory_update", content=" "), "content"),
        (tool_call("memory_update", content="a\0"), "NUL"),
        (tool_call("memory_update", content="a" * (1 << 20) + "a"), "1 MiB"),
        (tool_call("memory_update", content="a", entryType="idea"), "state_change"),
        (tool_call("memory_update", content="a", importance=True), "importance"),
        (tool_call("memory_update", content="a", sessionId="s" * 201), "200"),
        (tool_call("memory_update", content="a", category="../.."), "topic"),
        (tool_call("memory_update", content="a", scope="team"), "init --shared"),
    ]
    replies = exchange(repo, *[line for line, _ in cases])
    for (_, cause), reply in zip(cases, replies, strict=True):
        assert reply["result"]["isError"] and cause in reply["result"]["content"][0]["text"], reply
    assert not list(store.rglob("*.md"))


@pytest.mark.parametrize("locale", [{"LC_ALL": "C"}, {"PYTHONIOENCODING": "cp1252"}])
def test_text_survives_any_locale(repo, locale):
    text = "Ángel → 缓存 ✅"
    write = {"name": "memory_update", "arguments": {"content": text, "entryType": "knowledge"}}
    raw = json.dumps({"id": 1, "method": "tools/call", "params": write}, ensure_ascii=False).encode()
    _, loaded = exchange(repo, raw, tool_call("memory_load"), **locale)
    assert loaded["result"]["structuredContent"]["items"][0]["content"] == text


def test_options_are_taken_in_any_spelling_and_bad_ones_are_refused(repo):
    [reply] = exchange(repo, request("tools/list"), options=["--tools=all", f"--repo={repo.path}"])
    assert len(reply["result"]["tools"]) == 10
    for options in (["--tools", "some"], ["--repo", "missing"], ["--port", "1"]):
        done = repo.run("mcp", *options)
        assert (done.returncode, done.stdout) == (2, "") and options[1] in done.stderr
    assert "--tools" in repo.run("mcp", "--help").stdout
