import pytest

import mightnot


@pytest.fixture(scope="session")
def model():
    return mightnot.load()
