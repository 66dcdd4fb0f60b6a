import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture(scope="session")
def public_data():
    """The folder of public data files; tests that need it skip where it is absent."""
    folder = Path(os.environ.get("MIGHTNOT_DATA", SHARED / "data"))
    if not (folder / "sfu").is_dir():
        pytest.skip("needs the public data: set MIGHTNOT_DATA to its folder")
    return folder


@pytest.fixture(scope="session")
def shared_cases():
    folder = SHARED / "cases"
    if not folder.is_dir():
        pytest.skip("needs ../shared/cases")
    return folder
