from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from mightnot.corpus.records import PartlyGoldRow
from mightnot.schema.rows import Row, Span
from mightnot.training.sampler import MixingSampler


def make_rows(gold, weak):
    return [Row(str(index), "text", {}, "toy", index < gold) for index in range(gold + weak)]


@given(st.integers(1, 30), st.integers(1, 60), st.integers(1, 3), st.integers(0, 5))
def test_each_batch_has_the_ratio_and_an_epoch_has_every_weak_row(gold, weak, quarters, seed):
    sampler = MixingSampler(make_rows(gold, weak), 8, quarters / 4, seed)
    batches = [sampler.batch(step) for step in range(sampler.steps_per_epoch)]
    assert {(len(batch), sum(row.gold for row in batch)) for batch in batches} == {(8, 2 * quarters)}
    assert len({row.id for batch in batches for row in batch if not row.gold}) == weak
    assert sampler.batch(0) == batches[0]


def test_the_papers_epoch():
    assert 20 * MixingSampler(make_rows(10, 100_000), 128, 0.5, 0).steps_per_epoch == 31_260


def test_a_corpus_of_one_kind_fills_the_batch():
    assert [len(MixingSampler(make_rows(*counts), 4, 0.5, 0).batch(3)) for counts in ((5, 0), (0, 5))] == [4, 4]


def test_a_group_stays_together():
    rows = [Row(str(index), "text", {}, "toy", False, group=f"g{index % 5}") for index in range(10)]
    groups = [row.group for row in MixingSampler(rows, 3, 0.5, 0).batch(0)]
    assert len(groups) == 6
    assert groups[::2] == groups[1::2]


def test_a_row_with_only_some_gold_labels_is_drawn_as_gold():
    partly = PartlyGoldRow("partly", "text", {"negated": True}, "toy", False, gold_labels=("negated",))
    assert MixingSampler([partly, *make_rows(0, 50)], 4, 0.5, 0).batch(3)[:2] == [partly, partly]


def test_each_word_label_adds_its_own_rows_to_an_unchanged_batch():
    labels = [("denied", "scope"), ("denied",), ("scope",), ("scope", "kind"), ("kind",), ()]
    rows = [
        replace(row, spans=tuple(Span(label, 0, 4, (True,)) for label in own))
        for row, own in zip(make_rows(2, 4), labels, strict=True)
    ]
    plain = MixingSampler(rows, 2, 0.5, 0)
    sampler = MixingSampler(rows, 2, 0.5, 0, {"denied": 2, "scope": 1, "kind": 0, "in_no_row": 5})
    batches = [sampler.batch(step) for step in (1, 0)]
    assert [batch[:2] for batch in batches] == [plain.batch(1), plain.batch(0)]
    assert all(len(batch) == 5 and {row.id for row in batch[2:4]} == {"0", "1"} for batch in batches)
    assert {batch[4].id for batch in batches} == {"2", "3"}
    assert sampler.steps_per_epoch == plain.steps_per_epoch
