"""Gold scopes, as each corpus's reader gives them."""

from mightnot.corpus.records import record_from_row, row_from_record
from mightnot.corpus.scopes import gold_scopes
from mightnot.corpus.sources import bioscope, cdsco, sfu


def scopes_of(row, factor="negation"):
    found = gold_scopes(row, factor).items()
    return {row.text[slice(*cue)]: [row.text[start:end] for start, end in scope] for cue, scope in found}


def labelled_as(row, value):
    return [row.text[span.start : span.end].strip() for span in row.spans if span.values == (value,)]


def sfu_sentence(body):
    return next(sfu.parse_review(f"<DOCUMENT><SENTENCE>{body}</SENTENCE></DOCUMENT>", "r"))


def cdsco_row(tmp_path, *tokens):
    """Each token is its word, then a cue and a scope cell for each negation."""
    cells = (token.split() for token in tokens)
    lines = ["\t".join(["c", "0", "0", word, "_", "_", "_", *negation_columns(rest)]) for word, *rest in cells]
    (tmp_path / "c").write_text("\n".join(lines))
    (row,) = cdsco.read_sentences(tmp_path / "c")
    assert row_from_record(record_from_row(row), "") == row
    return row


def negation_columns(cells):
    return [cell for cue, scope in zip(cells[::2], cells[1::2], strict=True) for cell in (cue, scope, "_")]


def test_sfu_scopes_nest_and_may_stand_on_both_sides_of_their_cue():
    sentence = sfu_sentence(
        '<W>Fine</W><C><W>and</W></C><xcope><ref SRC="1"/><W>lids</W></xcope>'
        '<cue ID="1" type="speculation"><W>seem</W></cue><xcope><ref SRC="1"/>'
        '<cue ID="2" type="negation"><W>not</W></cue><xcope><ref SRC="2"/><W>to</W><W>lock</W></xcope></xcope><W>.</W>'
    )
    for row in sentence.whole_row("long"), sentence.statement_rows()[1]:
        assert scopes_of(row) == {"not": ["to lock"]}
        assert scopes_of(row, "uncertainty") == {"seem": ["lids", "not to lock"]}


def test_sfu_leaves_a_scope_unlabelled_where_it_has_none_or_half_of_one():
    body = '<cue ID="1" type="negation"><W>Neither</W></cue><xcope><ref SRC="1"/><W>lid</W></xcope><W>is</W><W>n\'t</W>'
    row = sfu_sentence(body).whole_row("long")
    assert (len(row.cues), row.spans) == (2, ())


def test_a_bioscope_cue_in_two_parts_has_one_scope(tmp_path):
    (tmp_path / "b.xml").write_text(
        '<A><Document><sentence>R &amp; D <xcope id="a"><cue type="speculation" ref="a">may</cue> bind <xcope id="b">'
        '<cue type="negation" ref="b">neither</cue> tin <cue type="negation" ref="b">nor</cue> zinc</xcope></xcope>.'
        "</sentence></Document></A>"
    )
    ((row,),) = bioscope.read_documents(tmp_path / "b.xml")
    assert scopes_of(row) == {"neither": ["neither tin nor zinc"]}
    assert scopes_of(row, "uncertainty") == {"may": ["may bind neither tin nor zinc"]}
    assert labelled_as(row, "cue") == ["may", "neither", "nor"]


def test_cdsco_labels_only_the_words_after_a_cue_and_no_affix(tmp_path):
    tokens = ["Bo _ Bo _ Bo", "is _ is _ _", "n't n't _ _ _", "unkind _ unkind un kind", ", _ _ _ _", "Al _ _ _ _"]
    row = cdsco_row(tmp_path, *tokens)
    assert (row.text, scopes_of(row)) == ("Bo isn't unkind, Al", {"n't": ["unkind"]})
    assert (labelled_as(row, "cue"), labelled_as(row, "outside")) == (["n't"], ["unkind, Al"])


def test_a_cdsco_cue_may_end_its_sentence(tmp_path):
    row = cdsco_row(tmp_path, "Bo _ Bo", "did _ did", "not not _")
    assert [span.values for span in row.spans] == [("cue",)]
