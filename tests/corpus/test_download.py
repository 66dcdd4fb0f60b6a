import hashlib
import re
import runpy
import threading
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from mightnot.corpus import sources
from mightnot.corpus.download import PublicFile, fetch
from mightnot.corpus.sources import cdsco
from mightnot.errors import DownloadError

CONTENT = b"the soup was cold .\n"


@pytest.fixture
def served(tmp_path, monkeypatch):
    """A file on a loopback server, with an empty cache and no local data."""
    monkeypatch.delenv("MIGHTNOT_DATA", raising=False)
    monkeypatch.setenv("MIGHTNOT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (tmp_path / "soup.txt").write_bytes(CONTENT)
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/soup.txt"
        yield PublicFile("yelp", "soup.txt", hashlib.sha256(CONTENT).hexdigest(), url)
        server.shutdown()


def test_a_download_is_cached_and_a_damaged_copy_is_replaced(served, tmp_path):
    cached = fetch(served)
    assert cached == tmp_path / "cache/yelp/soup.txt"
    cached.write_bytes(b"cut sh")
    assert fetch(served).read_bytes() == CONTENT
    (tmp_path / "soup.txt").unlink()
    assert fetch(served).read_bytes() == CONTENT


def test_a_failed_download_names_the_url_and_where_to_put_the_file(served, tmp_path):
    (tmp_path / "soup.txt").unlink()
    with pytest.raises(DownloadError, match="HTTP 404") as failure:
        fetch(served)
    assert served.url in str(failure.value)
    assert str(tmp_path / "cache/yelp/soup.txt") in str(failure.value)


def test_a_wrong_download_is_not_kept(served, tmp_path):
    with pytest.raises(DownloadError, match="wrong checksum"):
        fetch(replace(served, sha256="0" * 64))
    assert list((tmp_path / "cache/yelp").iterdir()) == []


def test_the_data_folder_comes_first_and_is_checked(served, tmp_path, monkeypatch):
    monkeypatch.setenv("MIGHTNOT_DATA", str(tmp_path / "data"))
    with pytest.raises(DownloadError, match="no folder"):
        fetch(served)
    local = tmp_path / "data/yelp/soup.txt"
    local.parent.mkdir(parents=True)
    local.write_bytes(CONTENT)
    assert fetch(served) == local
    local.write_bytes(b"edited")
    with pytest.raises(DownloadError, match="wrong checksum"):
        fetch(served)


def test_a_file_in_a_remote_subfolder_is_kept_under_its_name():
    dev, training = cdsco.SOURCE.files()
    assert dev.url.endswith(f"/dev/{dev.name}") and training.url.endswith(f"/training/{training.name}")
    assert "/" not in dev.name


def test_every_source_is_described_and_pinned():
    found = sources.all_sources()
    assert len({source.name for source in found}) == len(found) >= 9
    for source in found:
        assert source.use and source.credit and source.terms and source.url.startswith("https://")
        assert source.hashes and all(re.fullmatch("[0-9a-f]{64}", sha256) for sha256 in source.hashes.values())


def test_one_new_file_adds_a_source(tmp_path, monkeypatch, capsys):
    (tmp_path / "soups.py").write_text(
        "from mightnot.corpus.sources.source import PublicSource\n"
        "SOURCE = PublicSource(name='soups', use='scores', credit='us', terms='CC0', url='', hashes={})"
    )
    monkeypatch.setattr(sources, "__path__", [*sources.__path__, str(tmp_path)])
    runpy.run_module("mightnot.corpus.sources")
    assert "soups: scores\n  Credit: us\n  Terms: CC0" in capsys.readouterr().out
