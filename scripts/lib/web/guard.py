"""Who may ask, and what the browser may do with the answer.

The token travels in the address or a header, never in a cookie: a cookie would go to every port of this host.
"""

from __future__ import annotations

import secrets

from flask import redirect, request
from werkzeug import Response

from ..errors import MooringsError

HOST = "127.0.0.1"
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
HEADERS = {
    "Content-Security-Policy": POLICY,
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Guard:
    def __init__(self, port: int) -> None:
        self.token = secrets.token_urlsafe(24)
        # The request's host, like a browser's Origin, leaves out the default port.
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in (HOST, "localhost")}
        self._tickets: dict[str, bool] = {}

    def issue_ticket(self) -> str:
        ticket = secrets.token_urlsafe(24)
        self._tickets[ticket] = True
        return ticket

    def admit(self) -> Response | None:
        host = request.headers.get("Host", "").lower().removesuffix(":80")
        if host not in self._hosts:
            raise _refusal("The request names another host.")
        if request.headers.get("Origin", f"http://{host}") != f"http://{host}":
            raise _refusal("The request comes from another site.")
        if self._tickets.pop(request.args.get("ticket", ""), False):
            return redirect(f"/?token={self.token}")
        bearer = request.headers.get("Authorization", "").removeprefix("Bearer ")
        if not secrets.compare_digest((request.args.get("token") or bearer).encode(), self.token.encode()):
            raise _refusal("The token is missing, or is that of an earlier run.")
        return None


def protect(response: Response) -> Response:
    response.headers.update(HEADERS)
    return response


def _refusal(cause: str) -> MooringsError:
    return MooringsError("forbidden", cause, "Open the address that `moorings ui` printed.")
