import errno
import os
import subprocess
import sys
from importlib.metadata import version

import pytest

from mightnot.cli import options


def test_version(cli):
    assert cli("--version").out == f"mightnot {version('mightnot')}\n"


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "mightnot", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "rewrite" in done.stdout
    assert not imported & {"numpy", "torch", "onnxruntime", "rich", "openpyxl", "mightnot.model"}


def test_onnx_runtimes_telemetry_stays_off(tmp_path):
    """With it on, a device id and a queue of events appear in the home folder."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("ORT_", "XDG_"))}
    command = [sys.executable, "-m", "mightnot", "analyze", "It works."]
    subprocess.run(command, env=kept | {"HOME": str(tmp_path)}, capture_output=True, check=True)
    assert list(tmp_path.iterdir()) == []


def test_completion(cli, monkeypatch, capsys):
    monkeypatch.setenv("_MIGHTNOT_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", "mightnot rewrite --aff")
    monkeypatch.setenv("COMP_CWORD", "2")
    with pytest.raises(SystemExit):
        cli("any")
    assert capsys.readouterr().out.split() == ["--affirmed"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("analyse", "No such command"),
        ("train smoke", "--data"),
        ("analyze --input absent.csv", "no such file: absent.csv"),
        ("analyze a --input b", "both TEXT and --input"),
        ("analyze a --model ./absent", "absent"),
        ("rewrite a", "no target state"),
        ("rewrite a --to tense", "FACTOR=CLASS"),
        ("rewrite a --negated --format xlsx", "--output FILE.xlsx"),
        ("rewrite a --negated --output a.parquet", "cannot write .parquet"),
        ("compare a b c", "give two"),
        ("encode a --output a.csv", ".npz"),
        ("prepare imdb --out corpus", "sfu-amazon"),
    ],
)
def test_bad_input_gets_one_line(cli, monkeypatch, tmp_path, line, message):
    monkeypatch.chdir(tmp_path)
    printed = cli(*line.split(), status=2)
    assert printed.out == ""
    assert printed.err.count("\n") == 1
    assert message in printed.err


def failing_with(error):
    def load_model(*_):
        raise error

    return load_model


def test_a_full_disk_gets_one_line(cli, monkeypatch):
    monkeypatch.setattr(options, "load_model", failing_with(OSError(errno.ENOSPC, "No space", "a\x1b.csv")))
    assert cli("analyze", "a", status=2).err.startswith("error: a\\x1b.csv: No space; free some space")


def test_ctrl_c_is_quiet(cli, monkeypatch):
    monkeypatch.setattr(options, "load_model", failing_with(KeyboardInterrupt()))
    assert cli("analyze", "a", status=130).err == ""


def test_a_missing_extra_gives_its_install_command(toy_corpus, tmp_path):
    code = "import sys; sys.modules['torch'] = None; from mightnot.cli import main; main()"
    command = [sys.executable, "-c", code, "train", "smoke", "--data", toy_corpus, "--out", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert '".[train]"' in done.stderr


# Stands in for the model, whose start-up is slow and beside the point.
WITH_AN_ECHOING_MODEL = """
from types import SimpleNamespace as Stub
from mightnot.cli import main, options
echo = lambda texts, **_: [Stub(to_dict=lambda text=text: {"text": text}) for text in texts]
options.load_model = lambda *_: Stub(factors=(), analyze=echo)
main()
"""


def test_a_closed_pipe_ends_quietly(tmp_path):
    (source := tmp_path / "rows.txt").write_text("It works.\n" * 50_000)
    command = [sys.executable, "-c", WITH_AN_ECHOING_MODEL, "analyze", "-i", source, "-o", "-"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b'{"text": "It works."}\n'
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)
