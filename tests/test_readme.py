import doctest
import re
import shlex
from pathlib import Path

import pytest

from mightnot.cli import run

README = Path(__file__).parents[1] / "README.md"
COMMANDS = re.findall(r"^\$ mightnot (.*)\n(.*)", README.read_text(encoding="utf-8"), re.MULTILINE)


def test_the_python_example():
    results = doctest.testfile(str(README), module_relative=False, encoding="utf-8")
    assert results.attempted > 0
    assert results.failed == 0


@pytest.mark.parametrize(("command", "output"), COMMANDS)
def test_the_commands(capsys, command, output):
    assert run(shlex.split(command)) == 0
    assert capsys.readouterr().out == output + "\n"
