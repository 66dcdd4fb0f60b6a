"""Released import paths and pickles. Each pickle was written by its release and is never made again."""

import pickle
import pkgutil
from pathlib import Path

import numpy as np
import pytest
import spacy

import mightnot
from mightnot.schema.rows import Cue

HERE = Path(__file__).parent
TEXTS = ["The lamp isn't cheap. It might break.", "My kettle is new."]
DOCUMENTED = {
    "mightnot": "load prepare train evaluate export Model Analysis Rewrite Comparison Encoding Results MightnotError "
    "load_code",
    "mightnot.corpus.scoring": "bioscope_full_papers cdsco_dev negex_scoring_half negation_pairs science_certainty "
    "NegationPair RatedFinding",
    "mightnot.evaluation": "evaluate Judge",
    "mightnot.integrations.ray": "analyze rewrite encode compare",
    "mightnot.integrations.sklearn": "MightnotVectorizer",
    "mightnot.integrations.spacy": "make_component",
    "mightnot.labeling.pairs": "add_pairs",
    "mightnot.parts": "Batch Context CriticObjective DecoderConfig Encoded Encoder EncoderConfig Forward Objective "
    "ObjectiveConfig RunContext Term TextDecoder call_frozen objectives.register encoders.register decoders.register",
    "mightnot.report": "write_report",
    "mightnot.server": "create_app",
}


def unpickled(name, version=1):
    return pickle.loads((HERE / f"pickles-v{version}" / f"{name}.pickle").read_bytes())


@pytest.mark.parametrize("module", DOCUMENTED)
def test_a_documented_path_still_imports(module):
    for name in DOCUMENTED[module].split():
        assert callable(pkgutil.resolve_name(f"{module}:{name}"))


def test_pickled_results_keep_their_fields():
    stored = unpickled("records")
    analysis = stored["analysis"]
    assert analysis.negated and analysis.to_dict()["negation"] == 0.9981
    assert analysis.cues == [Cue("negation", 9, 14, "isn't"), Cue("uncertainty", 25, 30, "might")]
    assert [sentence.uncertain for sentence in analysis.sentences] == [False, True]
    assert stored["rewrite"].to_dict()["rewrite"] == "My kettle isn't new."
    assert stored["rewrite"].confidence is stored["rewrite"].to_dict()["confidence"] is None
    assert stored["rewrites"].to_frame()["confidence"].isna().all()
    assert stored["comparison"].to_dict()["score"] == -0.161
    assert (stored["comparison"].relation, stored["comparison"].evidence) == (None, [])
    assert stored["comparisons"].to_frame()["relation"].isna().all()
    assert stored["encoding"].content.shape == (2, 62)
    assert isinstance(stored["error"], mightnot.MightnotError)


@pytest.mark.parametrize(("name", "column"), [("analyses", "text"), ("rewrites", "text"), ("comparisons", "left")])
def test_a_pickled_list_of_results_becomes_a_frame(name, column):
    assert unpickled("records")[name].to_frame()[column].tolist() == TEXTS


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_a_pickled_model_and_its_wrappers_answer_as_its_folder_does():
    stored, model = unpickled("models"), mightnot.load(HERE / "v1" / "exported")
    assert stored["model"].rewrite(TEXTS, negated=True) == model.rewrite(TEXTS, negated=True)
    np.testing.assert_array_equal(stored["vectorizer"].transform(TEXTS), model.encode(TEXTS).negation)
    nlp = spacy.blank("en")
    nlp.add_pipe("mightnot", config={"model": str(HERE / "v1" / "exported")})
    assert stored["component"](nlp.make_doc(TEXTS[0]))._.negation == nlp(TEXTS[0])._.negation


def test_pickled_results_keep_their_word_labels():
    stored = unpickled("records", version=2)
    analysis, (_, finding) = stored["analysis"], stored["findings"]
    assert (analysis.hedged, analysis.certainty) == (True, 0.72)
    assert [(cue.kind, cue.scope) for cue in analysis.cues] == [("epistemic", [(22, 28)]), ("negation", [(26, 28)])]
    assert (finding.text, finding.term, finding.status, finding.cues) == ("qt", "quiet", "possible", analysis.cues)
    assert stored["words"][1].to_dict()["labels"]["role"] == "thing"
    assert stored["analyses"].to_frame()["hedged"].tolist() == [True]
    assert list(stored["assessments"].to_frame()["status"].items()) == [(1, "present"), (1, "possible")]


def test_a_pickled_model_keeps_its_word_labels_and_shorthand():
    stored, text = unpickled("models", version=2), "my kettle is not qt ."
    model = mightnot.load(HERE / "v2" / "exported", read_as={"qt": "quiet"})
    assert [one.status for one in stored["model"].assess(text, "quiet")] == ["absent"]
    assert stored["model"].label_words(text) == model.label_words(text)
    assert stored["component"](spacy.blank("en")("my kettle is not new ."))[4:5]._.status == "absent"


def test_pickled_rewrites_keep_their_confidence_and_a_model_its_rewriter():
    stored = unpickled("rewriter", version=2)
    rewrite = stored["rewrite"]
    assert rewrite.rewrite == "the lamp is not new ." and 0.5 < rewrite.to_dict()["confidence"] <= 1
    assert stored["rewrites"].to_frame()["confidence"].fillna(0).tolist() == [rewrite.confidence, 0]
    model = mightnot.load(HERE / "v2" / "exported-rewriter")
    assert stored["model"].rewrite(rewrite.text, hedged=True) == model.rewrite(rewrite.text, hedged=True)


def test_pickled_comparisons_and_hits_keep_their_evidence_and_a_model_its_comparer():
    stored = unpickled("comparer", version=2)
    comparison, hits = stored["comparison"], stored["hits"]
    assert (comparison.relation, comparison.evidence[0].right) == ("contradicts", (0, 21))
    assert comparison.to_dict()["evidence"] == hits[1].to_dict()["evidence"] == [{"left": [0, 17], "right": [0, 21]}]
    table = hits.to_frame()[["index", "score", "relation"]]
    assert table.to_numpy().tolist() == [[1, 2, "agrees"], [0, 1, "contradicts"]]
    model, texts = mightnot.load(HERE / "v2" / "exported-comparer"), (comparison.left, comparison.right)
    assert stored["model"].compare(*texts) == model.compare(*texts)
