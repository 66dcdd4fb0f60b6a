import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mightnot.errors import InputError

PLAIN, NEGATED, HEDGED = "The lamp works.", "The lamp does not work.", "The lamp might work."


@pytest.fixture
def texts():
    return pd.Series([NEGATED, None, HEDGED], index=pd.Index([30, 10, 30], name="id"))


def test_analyses_keep_the_index_and_can_filter_it(model, texts):
    frame = model.analyze(texts).to_frame()
    assert list(frame) == list(model.analyze(PLAIN).to_dict())
    assert frame.index.identical(texts.index)
    assert frame["negated"].tolist() == [True, pd.NA, False]
    assert texts[frame["uncertain"]].tolist() == [HEDGED]
    assert [cue["text"] for cue in frame["cues"].iloc[0]] == ["not"]


@pytest.mark.parametrize("dtype", [object, "str", "string", "string[pyarrow]", "category"])
def test_every_kind_of_missing_value_is_an_empty_text(model, dtype):
    assert model.analyze(pd.Series([NEGATED, None, np.nan], dtype=dtype)) == model.analyze([NEGATED, "", ""])


def test_rewrite_compare_and_encode(model, texts):
    rewrites = model.rewrite(texts, negated=False).to_frame()
    assert rewrites["rewrite"].tolist() == [PLAIN, "", HEDGED]
    comparisons = model.compare(PLAIN, texts).to_frame()
    assert comparisons["same_polarity"].tolist() == [False, pd.NA, True]
    vectors = model.encode(texts).to_frame()
    assert list(vectors)[:3] == ["negation_0", "uncertainty_0", "content_0"]
    np.testing.assert_array_equal(vectors.filter(like="content").iloc[0], model.encode(NEGATED).content)
    assert all(frame.index.identical(texts.index) for frame in (rewrites, comparisons, vectors))
    assert model.encode(PLAIN).to_frame().shape == (1, vectors.shape[1])


def test_relations_and_hits(model):
    comparisons = model.compare(PLAIN, [NEGATED, ""]).to_frame()
    assert comparisons["relation"].tolist() == ["contradicts", pd.NA]
    assert comparisons["evidence"].tolist() == [model.compare(PLAIN, NEGATED).to_dict()["evidence"], []]
    found = pd.DataFrame({"text": [PLAIN, NEGATED], "bm25": [2.0, 1.0]}, index=["a", "b"])
    hits = model.rerank(NEGATED, found["text"], found["bm25"]).to_frame()
    assert list(hits) == ["index", "text", "score", "relation", "evidence"]
    assert found.iloc[hits["index"]].index.tolist() == ["b", "a"]
    assert model.rerank(NEGATED, []).to_frame().dtypes.equals(hits.dtypes)


@given(st.lists(st.sampled_from([PLAIN, NEGATED, ""]), max_size=3))
def test_columns_and_types_do_not_depend_on_the_rows(model, texts):
    assert model.analyze(texts).to_frame().dtypes.equals(model.analyze([HEDGED]).to_frame().dtypes)


def test_results_are_a_list_that_pickles_with_its_index(model, texts):
    results = pickle.loads(pickle.dumps(model.analyze(texts)))
    assert isinstance(results, list)
    assert results.to_frame().index.identical(texts.index)


def test_reordered_results_do_not_take_the_wrong_labels(model, texts):
    results = model.analyze(texts)
    results.reverse()
    with pytest.raises(InputError, match="no longer line up"):
        results.to_frame()


@pytest.mark.parametrize("table", [pd.DataFrame({"text": [PLAIN]}), {"text": [PLAIN]}])
def test_a_whole_table_is_not_read_as_its_column_names(model, table):
    with pytest.raises(InputError, match="give one column"):
        model.analyze(table)
