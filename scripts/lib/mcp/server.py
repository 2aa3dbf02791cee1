"""MCP's methods. The store is not imported until a tool is called."""

from __future__ import annotations

from .catalog import INSTRUCTIONS
from .stdio import INVALID_PARAMS, METHOD_NOT_FOUND, ProtocolError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .calls import Caller
    from .stdio import Json

# A client of the stateless revision falls back to these when `server/discover` is not found.
VERSIONS = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")


class Server:
    def __init__(self, folder: str, tools: list[Json], version: str) -> None:
        self.folder = folder
        self.tools = tools
        self.version = version
        self._caller: Caller | None = None

    def answer(self, method: str, params: Json) -> Json:
        if method == "initialize":
            asked = params.get("protocolVersion")
            return {
                "protocolVersion": asked if asked in VERSIONS else VERSIONS[0],
                "capabilities": {"tools": {}},
                "serverInfo": {"name": "moorings", "version": self.version},
                "instructions": INSTRUCTIONS,
            }
        if method == "tools/list":
            return {"tools": self.tools}
        if method == "tools/call":
            return self._call(params.get("name"), params.get("arguments"))
        if method == "ping":
            return {}
        raise ProtocolError(METHOD_NOT_FOUND, f"There is no method {method[:80]!r}.")

    def _call(self, name: object, arguments: object) -> Json:
        tool = next((tool for tool in self.tools if tool["name"] == name), None)
        if tool is None:
            names = ", ".join([tool["name"] for tool in self.tools])
            raise ProtocolError(INVALID_PARAMS, f"There is no such tool. This server has {names}.")
        if not isinstance(arguments, dict | None):
            raise ProtocolError(INVALID_PARAMS, "`arguments` must be an object.")
        if self._caller is None:
            from .calls import Caller

            self._caller = Caller(self.folder)
        return self._caller.call(tool, arguments or {})
