import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mightnot.corpus.records import record_from_row, row_from_record
from mightnot.corpus.store import read_rows
from mightnot.editing.tags import JUDGED_REFUSALS
from mightnot.errors import InputError
from mightnot.schema.moves import Lesson, Move
from mightnot.schema.rows import Row

TEXT = "It isn't new."
SOUND = {"factor": "negation", "target": 0, "tags": {"2": "DROP_NOT"}}

places = st.integers(0, 4)
moves = st.builds(Move, st.just("tense"), st.floats(0, 3), st.booleans(), st.none() | places, st.booleans())
outputs = st.lists(st.sampled_from(["It is new.", "Zoë’s 🙂"]), max_size=2).map(tuple)
tags = st.dictionaries(places, st.sampled_from(["NOT", "WRITE:3:1"]), min_size=1)
lessons = st.builds(Lesson, moves, tags, st.none(), outputs, outputs) | st.builds(
    Lesson, moves, refusal=st.sampled_from(list(JUDGED_REFUSALS)), bad=outputs
)


@given(st.lists(lessons, max_size=3).map(tuple))
def test_lessons_come_back_from_their_record(given_lessons):
    row = Row("1", TEXT, {}, "toy", True, lessons=given_lessons)
    record = record_from_row(row)
    assert row_from_record(record, "") == row_from_record(json.loads(json.dumps(record)), "") == row


def test_a_record_leaves_out_defaults_but_no_zero():
    row = Row("1", TEXT, {}, "toy", True, lessons=(Lesson(Move("negation", 0, at=0), refusal="clash"),))
    assert record_from_row(row)["rewrite_lessons"] == [{"factor": "negation", "target": 0, "at": 0, "refusal": "clash"}]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        *(({"target": target}, '"target" must be') for target in (-1, "1", None, True, float("nan"), 1e999, 10**400)),
        *(({"at": at}, '"at" must be') for at in (1.5, "1", True, 1e999)),
        *(({name: "false"}, "true or false") for name in ("graded", "mends")),
        *((change, "past the 5 words") for change in ({"at": 5}, {"at": -1}, {"tags": {"5": "NOT"}})),
        ({"tags": None, "refusal": "odd"}, "use one of no_statement"),
        ({"refusal": "clash"}, "give one or the other"),
        ({"tags": {}}, "nothing is taught"),
        *(({"good": good}, "list of objects") for good in ("It is.", [" "], [1], ["\ud800"])),
        *(({"tags": tags}, "list of objects") for tags in (["NOT"], {"is": "NOT"}, {"1": 1})),
        *((change, "list of objects") for change in ({"factor": 1}, {"refusal": []}, {"aim": 1})),
    ],
)
def test_a_faulty_lesson_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        row_from_record({"text": TEXT, "rewrite_lessons": [SOUND | change]}, "1")


@pytest.mark.parametrize("records", [SOUND, "negation", 3, [[]], [{}]])
def test_lessons_are_a_list_of_objects(records):
    with pytest.raises(InputError, match="list of objects"):
        row_from_record({"text": TEXT, "rewrite_lessons": records}, "1")


def test_in_format_1_the_field_was_a_users_own(tmp_path):
    (tmp_path / "train.jsonl").write_text(json.dumps({"text": TEXT, "rewrite_lessons": "mine"}))
    (row,) = read_rows(tmp_path / "train.jsonl", format_version=1)
    assert (row.labels, row.lessons) == ({"input_rewrite_lessons": "mine"}, ())
