from mightnot.model.reader import in_passes
from mightnot.text.words import split_words


def test_a_pass_is_bounded_in_words_as_well_as_in_windows():
    short, long = (("", split_words("a " * count)) for count in (2, 100))
    assert [len(chunk) for chunk in in_passes([short] * 1030)] == [1024, 6]
    assert [len(chunk) for chunk in in_passes([long] * 250)] == [100, 100, 50]
    assert not list(in_passes([]))
