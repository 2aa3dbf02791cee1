"""The servers as real processes, each behind one function that sends a request and gives the answer."""

import json
import subprocess
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import pytest
from support import MOORINGS


@pytest.fixture
def start(repo):
    with ExitStack() as stack:

        def process(arguments, **options):
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            child = stack.enter_context(
                subprocess.Popen([*MOORINGS, *arguments], cwd=repo.path, **pipes, **options)
            )
            stack.callback(child.kill)
            return child

        yield process


@pytest.fixture
def mcp_server(start):
    def connect(**options):
        child = start(["mcp"], **options)

        def call(tool, arguments):
            """`arguments` is JSON text. Gives the tool's result, or the protocol's error."""
            params = f'{{"name": "memory_{tool}", "arguments": {arguments}}}'
            child.stdin.write(
                f'{{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {params}}}\n'.encode()
            )
            child.stdin.flush()
            reply = json.loads(child.stdout.readline())
            return reply["result"]["structuredContent"] if "result" in reply else reply

        return call

    return connect


@pytest.fixture
def web_server(start):
    def connect(**options):
        site = json.loads(start(["ui", "--no-open", "--format", "json"], **options).stdout.readline())

        def post(action, body):
            with closing(HTTPConnection("127.0.0.1", site["port"], timeout=120)) as connection:
                connection.request("POST", f"/api/{action}?token={site['token']}", body.encode())
                return json.load(connection.getresponse())

        return post

    return connect
