import errno
import re
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace

import httpx
import pytest

from mightnot.cli import run
from mightnot.server import listening, running


def failure(capsys, *arguments):
    assert run(["serve", *map(str, arguments)]) == 2
    [line] = capsys.readouterr().err.splitlines()
    return line


@contextmanager
def serving(*program):
    if sys.platform == "win32":
        pytest.skip("sends signals")
    command = [sys.executable, *program, "serve", "--port", "0", "--allow-host", "proxy.invalid"]
    # A shell's background job inherits an ignored SIGINT.
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as process:
        try:
            yield process, int(re.search(r"http://127\.0\.0\.1:(\d+)", process.stderr.readline())[1])
        finally:
            process.kill()


def test_it_serves_on_loopback_and_stops_quietly():
    with serving("-m", "mightnot") as (process, port):
        with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False) as client:
            assert client.post("/v1/analyze", json={"texts": ["It is not red."]}).json()["results"][0]["negated"]
            assert client.get("/", headers={"Host": "proxy.invalid"}).status_code == 200
            assert client.get("/", headers={"Host": "site.invalid"}).status_code == 403
        process.send_signal(signal.SIGINT)
        assert (process.wait(60), process.stderr.read()) == (130, "")


WITH_ENDLESS_WORK = """
import sys, threading
from mightnot.cli import main
from mightnot.model import Model
from mightnot.server import limits
limits.STALL_SECONDS = 3600
Model.analyze = lambda *_, **__: (print("working", file=sys.stderr), threading.Event().wait())
main()
"""


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_one_signal_stops_it_despite_a_stalled_upload_and_a_busy_model(stop, status):
    head = (
        b"POST /v1/analyze HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: 13\r\n\r\n"
    )
    with (
        serving("-c", WITH_ENDLESS_WORK) as (process, port),
        socket.create_connection(("127.0.0.1", port)) as stalled,
        socket.create_connection(("127.0.0.1", port)) as waiting,
    ):
        stalled.sendall(head + b"{")
        waiting.sendall(head + b'{"texts": []}')
        assert process.stderr.readline() == "working\n"
        process.send_signal(stop)
        assert (process.wait(60), process.stderr.read()) == (status, "")


def test_a_port_in_use_is_reported_before_the_model_is_loaded(capsys, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as holder:
        port = holder.getsockname()[1]
        line = failure(capsys, "--port", port, "--model", tmp_path / "absent")
    assert line == f"error: port {port} is in use; give another with --port, or --port 0 for a free one"


def test_a_missing_model(capsys, tmp_path):
    assert "absent" in failure(capsys, "--port", 0, "--model", tmp_path / "absent")


@pytest.mark.parametrize(("code", "cure"), [(errno.EACCES, "--port"), (errno.EADDRNOTAVAIL, "--host")])
def test_a_refused_address(capsys, monkeypatch, code, cure):
    def refuse(*_, **__):
        raise OSError(code, "refused")

    monkeypatch.setattr(socket, "create_server", refuse)
    assert cure in failure(capsys, "--port", 0)


def test_an_open_address_gets_a_warning_and_takes_any_name(capsys, monkeypatch, serve):
    apps = []
    monkeypatch.setattr(listening, "is_loopback", lambda _: False)
    monkeypatch.setattr(running, "make_server", lambda app: SimpleNamespace(run=lambda _: apps.append(app)))
    assert run(["serve", "--port", "0"]) == 0
    assert "no password" in capsys.readouterr().err
    assert serve(apps[0]).get("/health", headers={"Host": "office.invalid"}).status_code == 200


@pytest.mark.parametrize("package", ["fastapi", "uvicorn"])
def test_a_missing_extra_gives_its_install_command(package):
    script = f"import sys; sys.modules[{package!r}] = None; from mightnot.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", script, "serve", "--port", "0"], capture_output=True, text=True)
    [line] = done.stderr.splitlines()
    assert done.returncode == 2
    assert 'pip install ".[serve]"' in line
