import pytest

from mightnot.tables.reader import open_table
from mightnot.tables.records import ReadOptions


@pytest.fixture
def read(tmp_path):
    def read(name, content, **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        with open_table(path, ReadOptions(**options)) as table:
            return list(table.records)

    return read


@pytest.fixture
def read_texts(read):
    return lambda *file, **options: [text for record in read(*file, **options) for text in record.texts]
