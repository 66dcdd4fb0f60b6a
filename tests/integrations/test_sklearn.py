import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from mightnot.errors import InputError
from mightnot.integrations.sklearn import MightnotVectorizer

THINGS = ["lamp", "kettle", "radio", "clock"]
TEXTS = [f"The {thing} {verb}." for thing in THINGS for verb in ("works", "does not work")]
BROKEN = [False, True] * len(THINGS)


def test_a_pipeline_learns_from_the_latents_and_pickles():
    pipeline = make_pipeline(MightnotVectorizer(latents="negation"), LogisticRegression()).fit(TEXTS, BROKEN)
    restored = pickle.loads(pickle.dumps(pipeline))
    assert restored.predict(["The door never closes.", "The door closes."]).tolist() == [True, False]


def test_a_grid_search_finds_the_latent_that_holds_the_label(model):
    pipeline = make_pipeline(MightnotVectorizer(model), LogisticRegression())
    grid = {"mightnotvectorizer__latents": [["uncertainty"], ["negation"]]}
    search = GridSearchCV(pipeline, grid, cv=2, scoring="neg_log_loss").fit(TEXTS, BROKEN)
    assert search.best_params_ == {"mightnotvectorizer__latents": ["negation"]}


@pytest.mark.parametrize("selector", ["review", ["review"]])
def test_a_column_of_a_frame_gives_named_features(model, selector):
    frame = pd.DataFrame({"review": pd.array([TEXTS[1], None], "string"), "stars": [1, 4]}, index=[7, 3])
    vectorizer = MightnotVectorizer(model, ["uncertainty", "negation"])
    columns = make_column_transformer((vectorizer, selector), remainder="passthrough", verbose_feature_names_out=False)
    features = columns.set_output(transform="pandas").fit_transform(frame)
    assert list(features) == ["uncertainty_0", "negation_0", "stars"]
    assert features["negation_0"].to_dict() == {7: model.encode(TEXTS[1]).negation[0], 3: 0}


@pytest.mark.parametrize("wrap", [list, iter, lambda texts: np.array(texts, dtype=object)[:, None]])
def test_every_latent_by_default_and_zeros_for_a_missing_text(model, wrap):
    features = MightnotVectorizer(model).fit_transform(wrap([TEXTS[0], None, np.nan]))
    np.testing.assert_array_equal(features, model.encode([TEXTS[0], "", ""]).to_frame())


def test_bad_input(model):
    with pytest.raises(NotFittedError):
        MightnotVectorizer(model).transform(TEXTS)
    with pytest.raises(InputError, match="negation, uncertainty, content"):
        MightnotVectorizer(model, "tense").fit(TEXTS)
    with pytest.raises(InputError, match="one column"):
        MightnotVectorizer(model).fit_transform([TEXTS, TEXTS])
    with pytest.raises(InputError, match="not one string"):
        MightnotVectorizer(model).fit_transform(TEXTS[0])


def test_segment_reaches_the_model(model):
    texts = ["It is new. It works."]
    vectors = MightnotVectorizer(model, "content", segment="none").fit_transform(texts)
    assert (vectors == model.encode(texts, segment="none").content).all()
