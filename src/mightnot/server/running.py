"""uvicorn, with bounds on how long a client can hold a connection or put off the end of the process."""

import asyncio
import os
import socket
import threading
from types import FrameType

from starlette.types import ASGIApp

from mightnot.errors import needs_extra
from mightnot.server.limits import STALL_SECONDS

with needs_extra("serve", "the server"):
    import uvicorn
    from uvicorn.protocols.http.h11_impl import H11Protocol

# How long the requests in hand may go on after Ctrl-C.
GRACE_SECONDS = 2


class _Connection(H11Protocol):
    """Drops a client that does not finish its headers or read its reply. uvicorn times only the pause after a reply."""

    _timer: asyncio.TimerHandle

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._start_timer()

    def on_response_complete(self) -> None:
        self._timer.cancel()
        self._start_timer()
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    def _start_timer(self) -> None:
        self._timer = self.loop.call_later(STALL_SECONDS, self._drop_if_stalled, self.transport.get_write_buffer_size())

    def _drop_if_stalled(self, unsent_before: int) -> None:
        unsent = self.transport.get_write_buffer_size()
        # The guard times the body, and the model may take as long as it needs.
        in_hand = self.cycle is not None and not self.cycle.response_complete
        if unsent != unsent_before or (in_hand and not unsent):
            self._start_timer()
        else:
            self.transport.abort()  # close() would wait for the reply to be read


class _Server(uvicorn.Server):
    """Ends the process soon after a signal. A thread inside the model cannot be stopped, and has nothing to save."""

    _exit_status: int | None = None

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        if self._exit_status:
            os._exit(self._exit_status)
        self._exit_status = 128 + sig
        super().handle_exit(sig, frame)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        if self._exit_status:
            deadline = threading.Timer(GRACE_SECONDS, os._exit, [self._exit_status])
            deadline.daemon = True
            deadline.start()
        await super().shutdown(sockets)


def make_server(app: ASGIApp) -> uvicorn.Server:
    return _Server(uvicorn.Config(app, http=_Connection, log_level="warning", ws="none", server_header=False))
