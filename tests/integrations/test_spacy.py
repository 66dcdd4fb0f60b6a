import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin, Span

from mightnot.errors import InputError, UnsupportedError
from mightnot.storage.folder import SHIPPED

TEXT = "🙂 The lamp works.  The fan doesn't spin. It might be the fuse."


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("mightnot")
    return nlp


def findings(doc):
    labels = [(part._.negated, part._.uncertain) for part in (doc, *doc.sents)]
    return labels, [(cue.label_, cue.text) for cue in doc.spans["mightnot"]]


EXPECTED = (
    [(True, True), (False, False), (True, False), (False, True)],
    [("negation", "doesn't"), ("uncertainty", "might")],
)


def test_sentences_get_results_and_cues_become_spans(nlp, model):
    doc = nlp(TEXT)
    assert findings(doc) == EXPECTED
    assert {"negation": doc._.negation, "uncertainty": doc._.uncertainty} == model.analyze(TEXT).probabilities


def test_an_earlier_components_sentences_stay():
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer", config={"punct_chars": [";"]})
    nlp.add_pipe("mightnot")
    assert [sentence._.negated for sentence in nlp("It works. It is cheap; it is not quiet").sents] == [False, True]


def test_worker_processes_and_storage_keep_the_results(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    docs = spacy.load(tmp_path).pipe([TEXT, "", TEXT], n_process=2, batch_size=2)
    first, empty, last = DocBin().from_bytes(DocBin(docs=docs, store_user_data=True).to_bytes()).get_docs(nlp.vocab)
    assert findings(first) == findings(last) == EXPECTED
    assert findings(empty) == ([(None, None)], [])


@given(st.lists(st.sampled_from(["not", "can't", "maybe", "It", ".", "?", " ", "\n", "\u00a0", "🙂"])).map("".join))
def test_any_text_gets_a_label_unless_it_is_blank(nlp, text):
    doc = nlp(text)
    assert (doc._.negated is None) == (not text.strip())
    assert all(cue.text.strip() for cue in doc.spans["mightnot"])


def test_another_packages_attribute_is_left_alone():
    Span.set_extension("our_negated", getter=len)
    with pytest.raises(InputError, match="prefix"):
        spacy.blank("en").add_pipe("mightnot", config={"prefix": "our_"})


def test_spacy_finds_the_component_without_loading_the_models_code():
    code = "import spacy, sys; print(spacy.blank('en').has_factory('mightnot'), 'mightnot.model' in sys.modules)"
    # Without PyTorch, which spaCy would spend seconds importing.
    command = [sys.executable, "-c", f"import sys; sys.modules['torch'] = None; {code}"]
    assert subprocess.check_output(command, text=True).split() == ["True", "False"]


def test_a_pickled_pipeline_works_in_a_fresh_process(nlp):
    code = "import pickle; print(pickle.load(sys.stdin.buffer)('It is not red.')._.negated)"
    command = [sys.executable, "-c", f"import sys; sys.modules['torch'] = None; {code}"]
    assert subprocess.check_output(command, input=pickle.dumps(nlp)).strip() == b"True"


def test_segment_and_shorthand_come_from_the_config():
    nlp = spacy.blank("en")
    nlp.add_pipe("mightnot", config={"segment": "lines", "read_as": {"zz": "not"}})
    doc = nlp("It is new. It works.\nIt is zz cheap.")
    assert [sentence._.negated for sentence in doc.sents] == [False, True]


NOTE = "🙂 She has a cough. She has no fever. She may have pneumonia.\nDenies:\n- nausea"
STATUSES = [
    ("cough", "present", []),
    ("fever", "absent", ["no"]),
    ("pneumonia", "possible", ["may"]),
    ("nausea", "absent", ["Denies"]),
]


@pytest.fixture(scope="module")
def clinical():
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "PROBLEM", "pattern": term} for term, *_ in STATUSES])
    nlp.add_pipe("mightnot")
    return nlp


def statuses(spans):
    return [(span.text, span._.status, [cue.text for cue in span._.cues]) for span in spans]


def forbid_assessing(monkeypatch, nlp):
    monkeypatch.setattr(type(nlp.get_pipe("mightnot").model), "assess_splits", None)


def test_entities_behind_a_ruler_get_their_status_in_the_batch(clinical, monkeypatch):
    docs = list(clinical.pipe([NOTE, "", "All is well.", NOTE]))
    forbid_assessing(monkeypatch, clinical)
    assert [statuses(doc.ents) for doc in docs] == [STATUSES, [], [], STATUSES]


def test_span_groups_get_their_status_in_the_batch(nlp, monkeypatch):
    doc = nlp.make_doc("She has no fever.  \n")
    doc.spans["mine"] = [doc[3:4], doc[5:6], doc[0:0]]
    doc = nlp(doc)
    forbid_assessing(monkeypatch, nlp)
    assert statuses(doc.spans["mine"]) == [("fever", "absent", ["no"]), (" \n", None, []), ("", None, [])]


def test_any_other_span_is_assessed_when_asked_with_one_split_of_its_document(nlp, monkeypatch):
    model, splits = nlp.get_pipe("mightnot").model, []
    split_text = model.split_text
    monkeypatch.setattr(model, "split_text", lambda *given: splits.append(given) or split_text(*given))
    doc = nlp(NOTE)
    spans = [doc.char_span(NOTE.index(term), NOTE.index(term) + len(term)) for term, *_ in STATUSES]
    assert (statuses(spans), len(splits)) == (STATUSES, 1)


def test_a_span_is_assessed_by_the_pipeline_that_made_its_document(nlp):
    own = spacy.blank("en")
    own.add_pipe("mightnot", config={"read_as": {"zz": "no"}})
    doc = own("She has zz fever.")
    spacy.blank("en").add_pipe("mightnot")
    assert statuses([doc[3:4]]) == [("fever", "absent", ["zz"])]


@pytest.mark.filterwarnings("ignore:.W101")  # merging drops every attribute of a whole document
def test_statuses_survive_pickles_storage_and_merging(clinical, monkeypatch):
    doc = clinical(NOTE)
    forbid_assessing(monkeypatch, clinical)
    (stored,) = DocBin().from_bytes(DocBin(docs=[doc], store_user_data=True).to_bytes()).get_docs(clinical.vocab)
    assert statuses(stored.ents) == statuses(pickle.loads(pickle.dumps(doc)).ents) == STATUSES
    assert [span.text for span in stored.ents[1]._.cues[0]._.scope] == ["fever"]
    assert stored._.hedged is True
    assert statuses(Doc.from_docs([doc, doc]).ents) == STATUSES * 2


def test_hedging_kinds_scopes_and_parts(nlp):
    doc = nlp("It is neither cheap nor fast. It might leak.")
    assert [part._.hedged for part in (doc, *doc.sents)] == [True, False, True]
    plain, hedged = (sentence._.certainty for sentence in doc.sents)
    assert doc._.certainty == hedged < 0.7 < plain
    neither, nor, might = doc.spans["mightnot"]
    assert [cue._.kind for cue in (neither, nor, might)] == ["negation", "negation", "epistemic"]
    assert [span.text for span in nor._.parts] == ["neither", "nor"]
    assert [span.text for span in neither._.scope] == ["cheap", "fast"]


def test_a_users_own_status_attribute_is_left_alone():
    Span.set_extension("my_status", default="new")
    nlp = spacy.blank("en")
    with pytest.warns(UserWarning, match="my_status is taken"):
        nlp.add_pipe("mightnot", config={"prefix": "my_"})
    span = nlp("She has no fever.")[3:4]
    assert [cue.text for cue in span._.my_cues] == ["no"]
    span._.my_kind = "symptom"
    assert (span._.my_status, span._.my_kind) == ("new", "symptom")


def test_a_model_without_word_labels_gives_no_status(nlp):
    old = spacy.blank("en")
    old.add_pipe("mightnot", config={"model": str(Path(__file__).parents[1] / "formats/v1/exported")})
    doc = old("It is not red.")
    assert doc._.hedged is None
    with pytest.raises(UnsupportedError, match="word labels"):
        _ = doc[3:4]._.status


def test_a_models_own_factor_named_hedged_keeps_its_meaning(nlp, tmp_path):
    manifest = shutil.copytree(SHIPPED, tmp_path / "own") / "model.json"
    manifest.write_text(manifest.read_text().replace('"field": "uncertain"', '"field": "hedged"'))
    own = spacy.blank("en")
    own.add_pipe("mightnot", config={"model": str(manifest.parent)})
    assert [pipeline("Call me if it rains.")._.hedged for pipeline in (own, nlp)] == [True, False]
