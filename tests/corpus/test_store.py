import hashlib
import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mightnot.corpus.records import record_from_row, row_from_record
from mightnot.corpus.store import load_corpus, save_corpus
from mightnot.errors import FormatError, InputError
from mightnot.schema.rows import SPLITS, Cue, Edit, Row, Span

FULL = Row(
    id="a",
    text="Zoë isn't\u2028here 🙂",
    labels={"negated": True, "uncertain": None, "tense": "present"},
    source="notes",
    gold=False,
    cues=(Cue("negation", 6, 9, "n't"),),
    group="a",
    edits=(Edit("negation", 1, {2: "DELETE"}), Edit("uncertainty", refusal="question")),
    spans=(Span("denied", 10, 14, (True,)), Span("scope", 0, 3, ("inside", "outside"), (6, 9))),
)
UNMARKED = Row("b", "It hums.", {"negated": False}, "notes", True)
CUELESS = Row("c", "It spins.", {"negated": False}, "notes", True, cues=())


def hand_made(folder, train):
    for split in SPLITS:
        (folder / f"{split}.jsonl").write_bytes(train if split == "train" else b"")
    return folder


def test_a_saved_corpus_loads_back_whole(tmp_path):
    splits = {"train": [FULL], "dev": [UNMARKED], "test": [CUELESS]}
    info = save_corpus(tmp_path, splits, {"name": "tiny", "seed": 3})
    corpus = load_corpus(tmp_path)
    assert (corpus.splits, corpus.name, corpus.info) == (splits, "tiny", info)
    assert info["format_version"] == 2
    assert corpus.hashes["dev"] == hashlib.sha256((tmp_path / "dev.jsonl").read_bytes()).hexdigest()
    assert json.loads((tmp_path / "dev.jsonl").read_text()) == {
        "id": "b",
        "text": "It hums.",
        "negated": False,
        "source": "notes",
        "gold": True,
    }


@given(st.text().filter(str.strip), st.one_of(st.none(), st.booleans(), st.integers(), st.text()))
def test_any_text_and_label_survive_json(text, label):
    row = Row("x", text, {"mood": label}, "s", False, cues=(Cue("mood", 0, 1, text[0]),))
    assert row_from_record(json.loads(json.dumps(record_from_row(row))), "unused") == row


def test_a_hand_made_folder_needs_only_text(tmp_path):
    corpus = load_corpus(hand_made(tmp_path, b'\xef\xbb\xbf{"text": "One."}\r\n\r\n{"text": "Two.", "id": 7}'))
    assert corpus.splits["train"] == [
        Row("train-1", "One.", {}, "user", True),
        Row("7", "Two.", {}, "user", True),
    ]
    assert (corpus.name, corpus.info) == (tmp_path.name, {})


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"text": ', "not valid JSON"),
        (b'["text"]', "JSON object"),
        (b'{"sentence": "Hi."}', '"text"'),
        (b'{"text": "caf\xe9"}', "UTF-8"),
        (b'{"text": "Hi.", "gold": "no"}', '"gold"'),
        (b'{"text": "Hi.", "cues": [{"factor": "negation", "start": 1, "end": 9}]}', "does not match"),
        (b'{"text": "Hi.", "cues": ["not"]}', '"cues"'),
        (b'{"text": "Hi.", "word_labels": [{"label": "x", "start": 0, "end": 2}]}', '"word_labels"'),
        (b'{"text": "Hi.", "word_labels": [{"label": "x", "start": 0, "end": 9, "value": 1}]}', "covers no word"),
        (b'{"text": "Hi.", "edits": [{"factor": "negation", "tags": {"first": "DELETE"}}]}', '"edits"'),
    ],
)
def test_a_broken_row_is_named_by_line(tmp_path, line, cause):
    with pytest.raises(FormatError, match=f"train.jsonl, line 2.*{cause}"):
        load_corpus(hand_made(tmp_path, b'{"text": "Fine."}\n' + line))


def test_missing_and_newer_corpora_are_refused(tmp_path):
    with pytest.raises(InputError, match="no corpus folder"):
        load_corpus(tmp_path / "typo")
    with pytest.raises(FormatError, match=r"train\.jsonl is missing"):
        load_corpus(tmp_path)
    (hand_made(tmp_path, b"") / "corpus.json").write_text('{"format_version": 99}')
    with pytest.raises(FormatError, match="upgrade"):
        load_corpus(tmp_path)


def test_word_labels_was_a_free_name_in_format_1(tmp_path):
    hand_made(tmp_path, b'{"text": "Hi.", "word_labels": "O"}')
    (tmp_path / "corpus.json").write_text('{"format_version": 1}')
    assert load_corpus(tmp_path).splits["train"][0].labels == {"input_word_labels": "O"}


def test_a_label_cannot_overwrite_a_fixed_field():
    with pytest.raises(InputError, match="'source' cannot name a label"):
        record_from_row(Row("a", "Hi.", {"source": "web"}, "notes", True))


def test_the_store_and_prepare_import_on_a_base_install():
    code = "import sys, mightnot.preparation; print({'sklearn', 'pooch', 'torch'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
