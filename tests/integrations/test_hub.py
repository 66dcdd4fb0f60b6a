"""The real Hub client, against a stand-in for the Hub on loopback."""

import hashlib
import json
import re
import socket
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from huggingface_hub import constants

import mightnot
from mightnot.errors import DownloadError, FormatError, InputError, MissingExtraError
from mightnot.storage.folder import SHIPPED

COMMIT = "c" * 40
MODEL = {file.name: file.read_bytes() for file in SHIPPED.iterdir()}
REPOSITORIES = {
    "acme/notes": MODEL | {"train.py": b"print()"},
    "acme/several": {f"small/{name}": content for name, content in MODEL.items()},
    "acme/other": {"config.json": b"{}"},
}
ROUTE = re.compile(r"(?:/api/models)?/([^/]+/[^/]+)(?:/(revision|tree|resolve)/([^/]+)/?(.*))?")


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        repo, kind, revision, name = ROUTE.match(urlsplit(self.path).path).groups()
        files = REPOSITORIES.get(repo)
        if files is None:
            return self.answer(b"", error="RepoNotFound")
        if revision not in (None, "main", "v1", COMMIT):
            return self.answer(b"", error="RevisionNotFound")
        if kind == "resolve":
            return self.answer(files[name])
        if kind == "tree":
            listing = [{"type": "file", "path": name, "size": len(files[name]), "oid": "0"} for name in files]
        else:
            listing = {"id": repo, "sha": COMMIT, "siblings": [{"rfilename": name} for name in files]}
        return self.answer(json.dumps(listing).encode())

    do_HEAD = do_GET

    def answer(self, body, error=None):
        self.send_response(404 if error else 200)
        self.send_header("X-Error-Code", error or "")
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("ETag", f'"{hashlib.sha1(body).hexdigest()}"')
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    """Should the client come to keep its address somewhere else, the test fails before a request leaves."""
    look_up = socket.getaddrinfo

    def guarded(host, *arguments, **options):
        if host != "127.0.0.1":
            pytest.fail(f"the Hub client tried to reach {host}")
        return look_up(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)


@pytest.fixture(autouse=True)
def hub(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.requests = []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        endpoint = f"http://127.0.0.1:{server.server_port}"
        # The client reads HF_ENDPOINT and its kin once, on import.
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, endpoint)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setattr(constants, "ENDPOINT", endpoint)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.chdir(tmp_path)
        yield server
        server.shutdown()


@pytest.mark.parametrize("address", ["hf://acme/notes", Path("hf://acme/several@v1/small")])
def test_a_model_is_fetched_once_and_then_works_offline(hub, monkeypatch, address):
    assert mightnot.load(address).analyze("It does not work.").negated
    assert not any("train.py" in request for request in hub.requests)
    hub.requests.clear()
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert mightnot.load(address).analyze("It does not work.").negated
    assert hub.requests == []


@pytest.mark.parametrize("folder", ["modle", "runs/modle", "rnus/model", "./runs/modle", "acme/notes", "hf/model"])
def test_a_mistyped_folder_makes_no_request(hub, folder):
    Path("runs/model").mkdir(parents=True)
    with pytest.raises(FormatError, match=f"^no such folder: {folder};") as caught:
        mightnot.load(folder)
    assert hub.requests == []
    assert (f"write hf://{folder} " in str(caught.value)) == (folder in ("rnus/model", "acme/notes", "hf/model"))


@pytest.mark.parametrize(
    ("address", "error", "message"),
    [
        ("hf://acme/absent", DownloadError, "no model acme/absent"),
        ("hf://acme/notes@v9", DownloadError, "no revision v9"),
        ("hf://acme/other", FormatError, "not a mightnot model"),
        ("hf://acme/several", FormatError, "not a mightnot model"),
        ("hf://notes", InputError, "OWNER/NAME"),
        ("hf://acme/no--tes", InputError, "OWNER/NAME"),
        ("hf://acme/notes/../other", InputError, "OWNER/NAME"),
    ],
)
def test_a_wrong_address_gets_one_line(address, error, message):
    with pytest.raises(error, match=message) as caught:
        mightnot.load(address)
    assert "\n" not in str(caught.value)


def test_offline_without_a_copy(monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(DownloadError, match="not in the cache"):
        mightnot.load("hf://acme/notes")


def test_without_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)
    with pytest.raises(MissingExtraError, match=r"\[hub\]"):
        mightnot.load("hf://acme/notes")
