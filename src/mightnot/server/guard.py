"""What a request must pass before it is parsed: its host name, its type, its size and its pace."""

import asyncio
from collections.abc import Iterable
from ipaddress import ip_address
from urllib.parse import urlsplit

from fastapi import Response
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mightnot.server import limits
from mightnot.server.problems import problem

_TOO_LARGE = f"the body has more than {limits.BODY_BYTES:,} bytes; {limits.CURE}"
_STALLED = f"no more of the body came for {limits.STALL_SECONDS} seconds; check its Content-Length, and send it again"


def _host_name(address: str) -> str:
    """The name alone, in lower case, from a Host header or a URL; empty if there is none."""
    try:
        return (urlsplit(address if "//" in address else f"//{address}").hostname or "").removesuffix(".")
    except ValueError:
        return ""


class Guard:
    def __init__(self, app: ASGIApp, hosts: Iterable[str] | None) -> None:
        self._app = app
        self._hosts = None if hosts is None else {"localhost", *map(_host_name, hosts)} - {""}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        if refusal := self._refusal(scope["method"], Headers(scope=scope)):
            return await refusal(scope, receive, send)
        # A chunked body declares no length, so it is counted as it comes.
        body, more = bytearray(), True
        while more:
            try:
                async with asyncio.timeout(limits.STALL_SECONDS):
                    message = await receive()
            except TimeoutError:
                return await problem(408, _STALLED, {"Connection": "close"})(scope, receive, send)
            if message["type"] == "http.disconnect":
                return None
            body += message.get("body", b"")
            more = message.get("more_body", False)
            if len(body) > limits.BODY_BYTES:
                return await problem(413, _TOO_LARGE)(scope, receive, send)
        unread: list[Message] = [{"type": "http.request", "body": bytes(body)}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        return await self._app(scope, replay, send)

    def _refusal(self, method: str, headers: Headers) -> Response | None:
        if not self._answers_to(_host_name(headers.get("host", ""))):
            return problem(403, "the server does not answer to this host name; use localhost, or add --allow-host NAME")
        # Another site's page can post a form or plain text here, but a browser will not let it post JSON.
        if method == "POST" and headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
            return problem(415, "the body is not marked as JSON; send the header Content-Type: application/json")
        length = headers.get("content-length", "")
        if length.isdecimal() and float(length) > limits.BODY_BYTES:
            return problem(413, _TOO_LARGE)
        return None

    def _answers_to(self, name: str) -> bool:
        """A site can point its own name at this machine (DNS rebinding), but it cannot own an address or localhost."""
        if self._hosts is None or name in self._hosts or name.endswith(".localhost"):
            return True
        try:
            ip_address(name)
        except ValueError:
            return False
        return True
