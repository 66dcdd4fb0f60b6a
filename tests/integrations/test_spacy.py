import pickle
import subprocess
import sys

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import DocBin, Span

from mightnot.errors import InputError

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
