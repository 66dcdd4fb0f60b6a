from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mightnot.corpus import scoring
from mightnot.corpus.annotated import Mark, MarkedToken, join_tokens
from mightnot.corpus.sieve import Sieve
from mightnot.corpus.sources import amazon, bioscope, cdsco, negex, sfu
from mightnot.corpus.spacing import detokenise


def words(text):
    return "".join(f"<W>{word}</W>" for word in text.split())


def sfu_sentence(body):
    return next(sfu.parse_review(f"<DOCUMENT><P><SENTENCE>{body}</SENTENCE></P></DOCUMENT>", "r"))


def cues_of(row):
    assert all(row.text[cue.start : cue.end] == cue.text for cue in row.cues)
    return [(cue.factor, cue.text) for cue in row.cues]


def test_sfu_keeps_whole_cues_and_splits_only_at_a_top_level_and():
    sentence = sfu_sentence(
        f'{words("Lids")}<cue type="negation">{words("do n&#146;t")}</cue>'
        f"<xcope><ref/>{words('lock')}<C>{words('and')}</C>{words('seal')}</xcope><C>{words('and')}</C>"
        f'{words("they")}<C><cue type="speculation">{words("may")}</cue></C><xcope>{words("rust .")}</xcope>'
    )
    first, second = sentence.statement_rows()
    assert (first.text, cues_of(first)) == ("Lids do n't lock and seal", [("negation", "do n't")])
    assert (second.text, second.labels) == ("they may rust .", {"negated": False, "uncertain": True})
    assert sentence.whole_row("long").text == "Lids do n't lock and seal and they may rust ."


def test_sfu_counts_an_unmarked_contraction_as_negation():
    (row,) = sfu_sentence(words("Mine was n't blue")).statement_rows()
    assert (row.labels["negated"], cues_of(row)) == (True, [("negation", "n't")])


def test_the_sieve_judges_duplicates_as_the_model_sees_them():
    sieve, counts = Sieve(), Counter()
    texts = ["Mine has 2 lids .", "mine has , 3 LIDS .", "Hi .", "1 2 3", "la " * 16, "la " * 15]
    assert [sieve.admits(text, counts) for text in texts] == [True, False, False, False, False, True]
    assert counts == {"read": 6, "kept": 2, "duplicate": 1, "too_short": 1, "no_tokens": 1, "too_long": 1}


def test_amazon_reviews_split_into_sentences(tmp_path):
    (tmp_path / "a").write_text("Wow ! ! It is 2.5 kg . Buy one\t1\n\nMeh .\t-1\n")
    assert list(amazon.read_amazon([tmp_path / "a"])) == ["Wow ! !", "It is 2.5 kg .", "Buy one", "Meh ."]


def test_detokenise():
    assert detokenise("I ca n't say \" wow \" ( yet ) , it 's $ 5 !") == "I can't say \"wow\" (yet), it's $5!"


@given(
    st.lists(st.tuples(st.sampled_from(["do", "n't", '"', "``", "(", ",", "x"]), st.booleans())),
    st.booleans(),
)
def test_joined_cues_cover_exactly_the_marked_tokens(drawn, natural):
    tokens = [MarkedToken(word, (Mark("f", 0),) if marked else ()) for word, marked in drawn]
    text, cues = join_tokens(tokens, natural=natural)
    expected = "".join(word for word, marked in drawn if marked)
    assert all(text[cue.start : cue.end] == cue.text == cue.text.strip() for cue in cues)
    assert "".join(cue.text for cue in cues).replace(" ", "") == (expected.replace("``", '"') if natural else expected)


def test_bioscope_cues_inside_nested_scopes(tmp_path):
    (tmp_path / "b.xml").write_text(
        '<A><Document><sentence>Yeast <xcope><cue type="speculation">may</cue> <xcope>'
        '<cue type="negation">not</cue> bud</xcope></xcope> &amp; grow.</sentence></Document></A>'
    )
    ((row,),) = bioscope.read_documents(tmp_path / "b.xml")
    assert row.text == "Yeast may not bud & grow."
    assert cues_of(row) == [("uncertainty", "may"), ("negation", "not")]


def test_cdsco_affixes_are_no_negation_and_uncertainty_is_unknown(tmp_path):
    sentences = [[("Bo", "_"), ("was", "_"), ("unkind", "un")], [("Bo", "_"), ("did", "_"), ("n't", "n't")]]
    lines = [f"c\t{n}\t0\t{word}\t_\t_\t_\t{cue}\t_\t_" for n, s in enumerate(sentences) for word, cue in s]
    (tmp_path / "c").write_text("\n".join(lines))
    unkind, negated = cdsco.read_sentences(tmp_path / "c")
    assert (unkind.text, unkind.labels) == ("Bo was unkind", {"negated": False, "uncertain": None})
    assert (negated.text, cues_of(negated)) == ("Bo didn't", [("negation", "n't")])


def test_negex_text_loses_its_upper_casing_and_markers(tmp_path):
    (tmp_path / "n").write_text(
        'header\n3\tear  ache\t"EAR  ACHE, at **AGE[in 30s], was not seen by **NAME[Q R]."\tNegated\n'
    )
    assert negex.read_findings(tmp_path / "n") == [
        negex.Finding(3, "ear ache", "Ear ache, at 30, was not seen by Smith.", True)
    ]


def test_negation_pairs_come_from_triples(tmp_path):
    (tmp_path / "p").write_bytes(
        b"header\r\n0\tRen\xe9 isn't in.\tIt is never hot.\t-\r\n1\tRen\xe9 is in.\tIt isn't never hot.\t-\r\n"
        b"2\tRen\xe9 isn't in.\tIt isn't never hot.\t-\r\n"
    )
    assert scoring.negation_pairs([tmp_path / "p"]) == [scoring.NegationPair("René is in.", "René isn't in.")]


@pytest.mark.parametrize(
    ("read", "size"),
    [
        (scoring.negation_pairs, 1669),
        (scoring.bioscope_full_papers, 2670),
        (scoring.cdsco_dev, 787),
        (scoring.science_certainty, 1551),
        (scoring.negex_scoring_half, 758),
    ],
)
def test_the_scoring_sets_have_their_sizes(public_data, monkeypatch, read, size):
    monkeypatch.setenv("MIGHTNOT_DATA", str(public_data))
    assert len(read()) == size
