"""The examples in the docs. CONTRIBUTING.md says what each kind of block means."""

import ast
import doctest
import os
import re
import shlex
import subprocess
import sysconfig
from pathlib import Path

import pytest
from typer.main import get_command

from mightnot.cli.app import app

ROOT = Path(__file__).parents[1]
GUIDES = sorted((ROOT / "docs/guides").glob("*.md"))
PAGES = [ROOT / "README.md", ROOT / "docs/integrations.md", *GUIDES]
BLOCK = re.compile(r"^```(\w*) ?(\S*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


def comparable(output):
    """Probabilities move whenever the shipped model is retrained."""
    return [re.sub(r"\d\.\d+", "0.0", line).rstrip() for line in output.splitlines()]


def run_console(block):
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    commands = COMMAND.findall(block)
    assert commands, block
    for command, expected in commands:
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", command],
            env=os.environ | {"PATH": path},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=300,
        )
        assert (done.returncode, comparable(done.stdout)) == (0, comparable(expected)), command


def run_doctest(block, names, page):
    test = doctest.DocTestParser().get_doctest(block, names, page.name, None, None)
    report = []
    results = doctest.DocTestRunner(verbose=False).run(test, out=report.append, clear_globs=False)
    assert not results.failed, "".join(report)
    names.update(test.globs)


def check_options(block):
    for line in re.findall(r"(?:^|&& )\S*\bmightnot ([^|&>\n]*)", block.replace("\\\n", ""), re.MULTILINE):
        command, arguments = get_command(app), shlex.split(line, comments=True)
        while hasattr(command, "commands") and not arguments[0].startswith("-"):
            command = command.commands[arguments.pop(0)]
        if not {"--help", "--version", "--install-completion"} & set(arguments):  # parsing would run these
            command.make_context("mightnot", arguments)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names, ran = {}, 0
    for language, file, block in BLOCK.findall(page.read_text(encoding="utf-8")):
        if file:
            Path(file).write_text(block, encoding="utf-8")
        elif language == "console":
            run_console(block)
            ran += 1
        elif block.startswith(">>>"):
            run_doctest(block, names, page)
            ran += 1
        else:
            assert page not in GUIDES, f"a guide's example must run:\n{block}"
            if language == "python":
                ast.parse(block)
            elif language == "sh":
                check_options(block)
    assert ran


def test_a_wrong_example_is_caught():
    with pytest.raises(AssertionError):
        run_console("$ echo yes 1.00\nno 1.00\n")
    with pytest.raises(AssertionError):
        run_doctest(">>> 1 + 1\n3\n", {}, PAGES[0])
    with pytest.raises(Exception, match="--colum"):
        check_options("mightnot analyze --colum text\n")
