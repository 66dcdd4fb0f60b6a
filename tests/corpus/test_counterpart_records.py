import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mightnot.corpus.records import record_from_row, row_from_record
from mightnot.corpus.store import read_rows
from mightnot.errors import InputError
from mightnot.schema.relations import AGREES, RELATIONS, Counterpart
from mightnot.schema.rows import Row

TEXT = "It isn't new."
SOUND = {"text": "It is old.", "relation": "agrees"}

claims = st.sampled_from([None, (0, 2), (1, 7)])
counterparts = st.builds(
    Counterpart,
    st.sampled_from(["It is new.", "Zoë’s 🙂"]),
    st.lists(st.sampled_from(RELATIONS), min_size=1, unique=True).map(tuple),
    st.tuples(claims, claims),
)


@given(st.lists(counterparts, max_size=3).map(tuple))
def test_counterparts_come_back_from_their_record(given_counterparts):
    row = Row("1", TEXT, {}, "toy", True, counterparts=given_counterparts)
    record = record_from_row(row)
    assert row_from_record(record, "") == row_from_record(json.loads(json.dumps(record)), "") == row


def test_a_record_is_as_short_as_it_can_be():
    row = Row("1", TEXT, {}, "toy", True, counterparts=(Counterpart("It is old.", (AGREES,)),))
    assert record_from_row(row)["counterparts"] == [SOUND]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        *(({"relation": one}, "use one of agrees") for one in ("entails", [], ["agrees", "no"], None, 1)),
        *(({"claims": [None, span]}, "covers no word") for span in ([0, 11], [-1, 2], [3, 3], [2, 3])),
        ({"claims": [[0, 14], None]}, "covers no word"),
        *(({"claims": one}, "list of objects") for one in ([0, 2], [None], [[0.0, 2.0], None], "ab")),
        *(({"text": text}, "list of objects") for text in (" ", 1, None, "\ud800")),
        ({"label": 1}, "list of objects"),
    ],
)
def test_a_faulty_counterpart_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        row_from_record({"text": TEXT, "counterparts": [SOUND | change]}, "1")


@pytest.mark.parametrize("records", [SOUND, "agrees", 3, [[]], [{}]])
def test_counterparts_are_a_list_of_objects(records):
    with pytest.raises(InputError, match="list of objects"):
        row_from_record({"text": TEXT, "counterparts": records}, "1")


def test_in_format_1_the_field_was_a_users_own(tmp_path):
    (tmp_path / "train.jsonl").write_text(json.dumps({"text": TEXT, "counterparts": "mine"}))
    (row,) = read_rows(tmp_path / "train.jsonl", format_version=1)
    assert (row.labels, row.counterparts) == ({"input_counterparts": "mine"}, ())
