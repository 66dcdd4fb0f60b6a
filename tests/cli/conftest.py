from types import SimpleNamespace

import pytest

from mightnot.cli import run


@pytest.fixture
def cli(capsys):
    """Run a command line in this process, check its exit status, and give what it printed."""

    def cli(*arguments, status=0):
        found = run([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        assert found == status, err
        if status == 2:
            assert err.splitlines()[-1].startswith("error: ")
        return SimpleNamespace(out=out, err=err)

    return cli
