"""This folder has no __init__.py, so `mcp` is still the official SDK."""

import json
import os
from contextlib import ExitStack

import pytest
from support import MOORINGS


class Agent:
    """The SDK's client on a real server process, without the async."""

    def __init__(self, portal, client):
        self.portal = portal
        self.client = client

    def tools(self):
        return self.portal.call(self.client.list_tools).tools

    def call(self, tool, fails=False, **arguments):
        result = self.portal.call(self.client.call_tool, f"memory_{tool}", arguments)
        assert result.is_error == fails, result.content[0].text
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content

    def refused(self, tool, **arguments):
        return self.call(tool, fails=True, **arguments)["error"]

    def write(self, content, entryType="decision", **arguments):
        return self.call("update", content=content, entryType=entryType, **arguments)

    def loaded(self, **arguments):
        return [item["content"] for item in self.call("load", **arguments)["items"]]

    def found(self, query, **arguments):
        return [hit["memory"]["content"] for hit in self.call("search", query=query, **arguments)["results"]]


@pytest.fixture
def connect():
    from anyio.from_thread import start_blocking_portal
    from mcp import Client, StdioServerParameters

    with ExitStack() as stack:
        portal = stack.enter_context(start_blocking_portal())

        def start(folder, *options):
            server = StdioServerParameters(
                command=MOORINGS[0],
                args=[*MOORINGS[1:], "mcp", *map(str, options)],
                cwd=folder,
                env=dict(os.environ),
            )
            client = Client(server, read_timeout_seconds=120)
            return Agent(portal, stack.enter_context(portal.wrap_async_context_manager(client)))

        yield start


@pytest.fixture
def agent(connect, repo):
    return connect(repo.path, "--tools", "all")
