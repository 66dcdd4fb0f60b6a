import random

import numpy as np
import pytest
from sklearn.metrics import precision_recall_fscore_support
from sklearn.naive_bayes import BernoulliNB

from mightnot.corpus.sieve import Sieve
from mightnot.corpus.sources import sfu
from mightnot.errors import FormatError, InputError
from mightnot.labeling.weak import WeakLabeller, bag_of_words, fit_labeller
from mightnot.schema.factors import NEGATION, Factor
from mightnot.schema.rows import Row

WORDS = ["not", "never", "no", "nor", "the", "lid", "fits", "well", "red", "box"]


def rows(count, seed):
    rng = random.Random(seed)
    samples = [rng.sample(WORDS, rng.randint(1, 3)) for _ in range(count)]
    return [Row("", " ".join(s), {"negated": any(w[0] == "n" for w in s)}, "", True) for s in samples]


@pytest.fixture(scope="module")
def fitted():
    return fit_labeller({"train": rows(400, 0), "dev": rows(100, 1)}, [NEGATION])


def test_the_smallest_best_k_is_chosen_on_dev(fitted):
    report = fitted[1]["negation"]
    assert (report["k"], report["features"]) == (4, ["never", "no", "nor", "not"])
    assert report["scores"]["dev"]["f1"] == 1 > report["dev_f1_by_k"]["3"]


def test_log_odds_equal_those_of_scikit_learn(fitted):
    classifier, train = fitted[0].classifiers["negated"], rows(400, 0)
    presence = [[word in bag_of_words(row.text) for word in classifier.weights] for row in train]
    expected = BernoulliNB().fit(presence, [row.labels["negated"] for row in train]).predict_log_proba(presence)
    found = [classifier.log_odds(bag_of_words(row.text)) for row in train]
    np.testing.assert_allclose(found, expected[:, 1] - expected[:, 0], atol=1e-9)


def test_a_saved_labeller_loads_and_a_damaged_one_is_refused(fitted, tmp_path):
    fitted[0].save(tmp_path / "labeller.json")
    loaded = WeakLabeller.load(tmp_path)
    assert loaded == fitted[0]
    assert loaded.predict("It NEVER fits!") == {"negated": True}
    (tmp_path / "labeller.json").write_text('{"format_version": 1, "classifiers": {"negated": {}}}')
    with pytest.raises(FormatError, match="damaged"):
        WeakLabeller.load(tmp_path)


def test_one_class_is_not_enough():
    plain = [row for row in rows(50, 0) if not row.labels["negated"]]
    with pytest.raises(InputError, match="both kinds"):
        fit_labeller({"train": plain, "dev": plain}, [NEGATION])


def test_scores_on_sfu(public_data, monkeypatch):
    monkeypatch.setenv("MIGHTNOT_DATA", str(public_data))
    sentences = sfu.read_sentences()
    splits, _ = sfu.split_statements(sentences, 0, Sieve())
    _, report = fit_labeller(splits)
    assert len(sentences) == 17_263
    assert report["negation"]["scores"]["test"]["f1"] >= 0.95
    assert report["uncertainty"]["scores"]["test"]["f1"] >= 0.92


def test_many_classes_are_chosen_as_scikit_learn_does(tmp_path):
    factor = Factor(name="initial", field="initial", classes=("unseen", *sorted({word[0] for word in WORDS})))
    train = [Row("", row.text, {"initial": row.text[0]}, "", True) for row in rows(300, 2)]
    labeller, report = fit_labeller({"train": train, "dev": train}, [factor])
    labeller.save(tmp_path / "labeller.json")
    presence = [[word in bag_of_words(row.text) for word in report["initial"]["features"]] for row in train]
    given = [row.labels["initial"] for row in train]
    expected = BernoulliNB().fit(presence, given).predict(presence)
    loaded = WeakLabeller.load(tmp_path)
    assert [loaded.predict(row.text)["initial"] for row in train] == expected.tolist()
    scores = precision_recall_fscore_support(given, expected, average="macro", zero_division=0)[:3]
    assert list(report["initial"]["scores"]["dev"].values()) == pytest.approx(scores)
