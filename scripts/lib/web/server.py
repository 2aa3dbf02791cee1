"""Listening on the loopback address."""

from __future__ import annotations

import logging
import signal
import socket
import webbrowser
from threading import Thread

from waitress.server import create_server

from ..errors import MooringsError
from ..store import limits
from .app import create_app
from .guard import HOST, Guard

THREADS = 8
HIGHEST_PORT = 65535


class Server:
    def __init__(self, folder: str, port: int, *, read_only: bool) -> None:
        listener = _listen(port)
        self.port: int = listener.getsockname()[1]
        self._guard = Guard(self.port)
        self.token = self._guard.token
        self.url = f"http://{HOST}:{self.port}/?token={self.token}"
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # waiting one's turn is no news
        self._server = create_server(
            create_app(folder, self._guard, read_only=read_only),
            sockets=[listener],
            threads=THREADS,
            # Bodies stay in memory: a temporary file would hold text whose secrets are not masked yet.
            inbuf_overflow=limits.MESSAGE_BYTES * 2,
            max_request_body_size=limits.MESSAGE_BYTES * 2,
        )

    def open_in_browser(self) -> None:
        """Other users can read a command line, so the browser gets a one-time ticket, not the token."""
        address = f"http://{HOST}:{self.port}/?ticket={self._guard.issue_ticket()}"
        Thread(target=webbrowser.open, args=[address], daemon=True).start()

    def run(self) -> None:
        """Returns on Ctrl+C or a request to end, once the requests under way are done."""
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.default_int_handler)
        self._server.run()


def _listen(port: int) -> socket.socket:
    hint = "Choose another with --port, or leave that out to get a free one."
    if port > HIGHEST_PORT:
        raise MooringsError("usage", f"There is no port {port}.", hint)
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        raise MooringsError("port", f"Port {port} cannot be used: {error.strerror}.", hint) from None
