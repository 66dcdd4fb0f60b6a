import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mightnot.errors import InputError
from mightnot.tables.decoding import decode, read_blocks

pytestmark = pytest.mark.filterwarnings("ignore:.*is not UTF-8")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("plain_lines", [0, 1, 4681, 40_000])  # 4,681 lines end one byte before a block does.
@pytest.mark.parametrize("line", ["It isn’t.", "é is a letter", "BMI is not 5 °C", "The best café"])
def test_the_first_accent_may_come_anywhere(encoding, plain_lines, line):
    text = "It is.\n" * plain_lines + line + "\n"
    assert "".join(decode(read_blocks(io.BytesIO(text.encode(encoding)), "a"), "a", None)) == text


@given(st.text("aé😀\r\n\x85\u2028", max_size=20), st.integers(1, 5), st.sampled_from(["utf-8", "utf-16"]))
def test_lines_do_not_depend_on_where_blocks_end(text, size, encoding):
    content = text.encode(encoding)
    blocks = (content[at : at + size] for at in range(0, len(content), size))
    assert list(filter(None, decode(blocks, "a", encoding))) == io.StringIO(text, newline="").readlines()


@pytest.mark.parametrize("encoding", ["klingon", "hex"])
def test_an_unknown_encoding_is_named(read, encoding):
    with pytest.raises(InputError, match="is not an encoding"):
        read("a.txt", "It works.", encoding=encoding)
