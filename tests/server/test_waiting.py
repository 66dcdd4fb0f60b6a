"""Who waits for whom, and for how long."""

import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from fastapi import Response

from mightnot.server import create_app, limits, running
from mightnot.server.listening import listen

HEAD = b"POST /v1/analyze HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: 13\r\n\r\n"


@pytest.fixture
def impatient(serve, monkeypatch):
    """A server with a short timeout, and a connection for each message. They are sent first, so none can come late."""
    monkeypatch.setattr(running, "STALL_SECONDS", 0.05)
    with ExitStack() as stack:

        def impatient(app, *messages):
            listener = listen("127.0.0.1", 0)
            connections = [stack.enter_context(socket.create_connection(listener.getsockname(), 60)) for _ in messages]
            for connection, message in zip(connections, messages, strict=True):
                connection.sendall(message)
            serve(app, listener)
            return [stack.enter_context(connection.makefile("rb")) for connection in connections]

        yield impatient


@pytest.mark.parametrize(("large", "small"), [(100_000, 10_000), (10_000, 1_000)])
def test_a_small_request_passes_a_large_one(altered, serve, client, large, small):
    started, release = threading.Event(), threading.Event()

    def analyze(*_, **__):
        started.set()
        release.wait()
        return []

    busy, body = serve(create_app(altered(analyze=analyze))), {"texts": ["It is not red.".ljust(small)]}
    with ThreadPoolExecutor(1) as pool:
        try:
            held = pool.submit(busy.post, "/v1/analyze", json={"texts": ["a" * large]})
            assert started.wait(60)
            assert busy.post("/v1/encode", json=body).json() == client.post("/v1/encode", json=body).json()
        finally:
            release.set()
        assert held.result().status_code == 200


def test_a_body_that_stops_gets_one_line(impatient, model, monkeypatch):
    monkeypatch.setattr(limits, "STALL_SECONDS", 0.05)
    [connection] = impatient(create_app(model), HEAD + b"{")
    reply = connection.read()
    assert reply.startswith(b"HTTP/1.1 408")
    assert b"check its Content-Length" in reply


def test_unfinished_headers_are_dropped_and_a_slow_answer_is_not(impatient, altered):
    release = threading.Event()
    app = create_app(altered(analyze=lambda *_, **__: release.wait(60) and []))
    waiting, silent, unfinished = impatient(app, HEAD + b'{"texts": []}', b"", HEAD[:30])
    assert silent.read() == unfinished.read() == b""
    release.set()
    assert waiting.readline().startswith(b"HTTP/1.1 200")


def test_a_client_that_does_not_read_is_dropped(impatient, model, monkeypatch):
    app, lost, size = create_app(model), threading.Event(), 50_000_000
    app.get("/large")(lambda: Response(bytes(size)))
    forget = running._Connection.connection_lost
    monkeypatch.setattr(running._Connection, "connection_lost", lambda *given: (forget(*given), lost.set()))
    [connection] = impatient(app, b"GET /large HTTP/1.1\r\nHost: localhost\r\n\r\n")
    assert lost.wait(60)
    assert len(connection.read()) < size
