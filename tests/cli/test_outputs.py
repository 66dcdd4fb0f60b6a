"""Outputs that cannot be written, or that are the input itself."""

import errno
import io
import json
import shlex
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace as Stub

import openpyxl
import pytest

from mightnot.cli import options
from mightnot.cli.standard_streams import prepare_standard_streams

CASES = Path(__file__).parents[1] / "cases" / "files"
PROSE = "It works.\nIt is red.\n\nIt is new.\n"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full, links and limits")


@pytest.fixture
def rewrite(cli, monkeypatch):
    def shout(texts, *_, **__):
        return [Stub(to_dict=lambda text=text: {"rewrite": text.upper(), "status": "changed"}) for text in texts]

    monkeypatch.setattr(options, "load_model", lambda *_: Stub(rewrite_to=shout))
    monkeypatch.setattr(options, "factor_states", lambda *_: {})
    return lambda *arguments, **checks: cli("rewrite", "--negated", *arguments, **checks)


def test_writing_over_prose_keeps_its_paragraphs(rewrite, tmp_path):
    (path := tmp_path / "a.txt").write_text(PROSE)
    rewrite("-i", path, "-o", path)
    assert path.read_text() == PROSE.upper()
    rewrite("-i", path, "-o", path, "--input-format", "paragraphs")
    assert path.read_text() == "IT WORKS. IT IS RED.\n\nIT IS NEW.\n"


def test_a_table_may_be_written_over(rewrite, tmp_path):
    (path := tmp_path / "a.csv").write_text("id,text\n1,a\n\n2,b\n")
    rewrite("-i", path, "-o", path)
    assert path.read_text().splitlines()[1:] == ["1,a,A,changed", "2,b,B,changed"]


@pytest.mark.parametrize(
    ("name", "content", "part"),
    [
        ("a.xlsx", (CASES / "two-sheets.xlsx").read_bytes(), "its sheet(s) 'budget'"),
        ("a.json", (CASES / "wrapped-rows.json").read_bytes(), "what is outside 'data'"),
        ("a.md", PROSE.encode(), "its paragraph breaks"),
        ("a.txt", b"id\ttext\n1\tIt works.\n", "its other columns"),
        ("a.csv", b"Reviews\nid,text\n1,It works.\n", "the title"),
    ],
    ids=lambda value: str(value)[:8],
)
def test_writing_over_the_input_loses_nothing(rewrite, tmp_path, monkeypatch, name, content, part):
    (path := tmp_path / name).write_bytes(content)
    assert f"would lose {part}" in rewrite("-i", path, "-o", path, status=2).err
    with path.open() as redirected:
        monkeypatch.setattr(sys, "stdin", redirected)
        assert "would lose" in rewrite("-o", path, status=2).err
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [content]


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_a_read_only_output_is_refused(rewrite, tmp_path, name):
    (path := tmp_path / name).write_text("old")
    path.chmod(0o444)
    assert "read-only" in rewrite("a", "-o", path, status=2).err
    assert path.read_text() == "old"


@on_linux
def test_a_loop_of_links_gets_one_line(cli, rewrite, tmp_path):
    (path := tmp_path / "a.csv").symlink_to(path)
    assert "symbolic links" in rewrite("a", "-o", path, status=2).err
    assert "symbolic links" in cli("prepare", CASES / "commas.txt", "--out", path, status=2).err


# Some failures show only as Python exits, so these tests take a process of their own.
WRITES_ROWS = """
from types import SimpleNamespace as Stub
from mightnot.cli import main, options
result = Stub(to_dict=lambda: {"cues": [], "sentences": []})
options.load_model = lambda *_: Stub(factors=(), analyze=lambda texts, **_: [result] * len(texts))
main()
"""


@on_linux
@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("%s -i rows.txt >&-", "output is closed"),
        ("%s -i - <&-", "input or output is closed"),
        ("%s -i rows.txt -o a.csv >&- 2>&-", ""),
        ("%s -i rows.txt -o /dev/full --format xlsx", "free some space"),
        ("ulimit -f 20; %s -i rows.txt -o a.xlsx", "free some space"),
        ("ulimit -f 20; OPENPYXL_LXML=False %s -i rows.txt -o a.xlsx", "free some space"),
    ],
)
def test_a_closed_stream_or_a_full_disk_gets_one_line(tmp_path, line, message):
    (tmp_path / "rows.txt").write_text("It works.\n" * 1000)
    # Under the size limit, Python would leave cut bytecode files behind, which break every later import.
    command = line % shlex.join([sys.executable, "-B", "-c", WRITES_ROWS, "analyze"])
    done = subprocess.run(command, shell=True, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == ((2, 1) if message else (0, 0)), done.stderr
    assert message in done.stderr


class ClosedOnWindows(io.BytesIO):
    def write(self, content):
        raise OSError(errno.EINVAL, "Invalid argument")


@pytest.mark.parametrize("text", ["a", "a" * 20_000], ids=["on flushing", "on writing"])
def test_a_closed_pipe_on_windows_ends_quietly(rewrite, monkeypatch, text):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(ClosedOnWindows()))
    with monkeypatch.context() as windows:
        windows.setattr(sys, "platform", "win32")
        prepare_standard_streams()
    assert rewrite(text).err == ""


def test_a_sheet_still_takes_a_text_whose_sentences_fit_only_without_the_word_labels(cli, tmp_path):
    out = tmp_path / "tagged.xlsx"
    printed = cli("analyze", "The lamp is new. " * 200, "--output", out)
    header, row = openpyxl.load_workbook(out).active.values
    sentences = json.loads(row[header.index("sentences")])
    assert len(sentences) == 200 and "negated" in sentences[-1] and "hedged" not in sentences[-1]
    assert row[header.index("hedged")] is False
    assert "lacks certainty, hedged" in printed.err
