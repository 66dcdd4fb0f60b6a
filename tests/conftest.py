import os
import random
from dataclasses import replace
from itertools import product
from pathlib import Path

import pytest
from hypothesis import settings

import mightnot
from benchmarks.shipped.cases import read_cases
from mightnot.corpus.labelled.markup import marked_row, marks_of
from mightnot.corpus.store import save_corpus
from mightnot.schema.rows import Edit, Span

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

# Where CI finds the public data.
CI_DATA = Path(__file__).parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def public_data():
    """The folder of public data files; tests that need it skip where it is absent."""
    folder = Path(os.environ.get("MIGHTNOT_DATA", CI_DATA))
    if not (folder / "sfu").is_dir():
        pytest.skip("needs the public data: set MIGHTNOT_DATA to its folder")
    return folder


@pytest.fixture(scope="session")
def cases():
    """`cases("terms")` gives the rows of tests/cases/terms.tsv."""
    return read_cases


SUBJECTS = [
    "the lamp",
    "my kettle",
    "this chair",
    "the radio",
    "our tent",
    "the clock",
    "that bike",
    "her desk",
]
QUALITIES = ["cheap", "sturdy", "quiet", "heavy", "broken", "new", "small", "useful"]


def toy_rows():
    """Every subject and quality in each of the four states, with cues, word labels and the edits between the states."""
    for subject, quality, negated, uncertain in product(SUBJECTS, QUALITIES, (False, True), (False, True)):
        claim = f"[{'?' * uncertain}{'-' * negated}{quality}]"
        claim = f"{{<n not> {claim}}}" if negated else claim
        claim = f"{{<e probably> {claim}}} . |7" if uncertain else f"{claim} ."
        row = marked_row(*marks_of(f"{subject.replace(' ', ' [')}] is {claim}"), "toy")
        edits = (
            Edit("negation", tags={3 + uncertain: "DROP_NOT" if negated else "BEFORE:not"}),
            Edit("uncertainty", tags={3: "DELETE" if uncertain else "BEFORE:probably"}),
        )
        verb = (len(subject) + 1, len(subject) + 3)
        states = {"claim": "main", "claim_denied": negated, "claim_doubted": uncertain}
        claims = [Span(label, *verb, (state,)) for label, state in states.items()]
        spans = (*row.spans, Span("claim", 0, len(row.text), ("none",)), *claims)
        yield replace(row, id=row.text, gold=quality in QUALITIES[:3], edits=edits, spans=spans)


@pytest.fixture(scope="session")
def toy_corpus(tmp_path_factory):
    rows = list(toy_rows())
    random.Random(0).shuffle(rows)
    folder = tmp_path_factory.mktemp("toy") / "corpus"
    save_corpus(folder, {"train": rows[:160], "dev": rows[160:200], "test": rows[200:]}, {"name": "toy"})
    return folder


@pytest.fixture(scope="session")
def smoke_model(toy_corpus, tmp_path_factory):
    folder = tmp_path_factory.mktemp("smoke") / "run"
    mightnot.train("smoke", toy_corpus, folder, device="cpu", progress=False)
    return folder


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    """A randomly initialised stand-in for a pretrained encoder."""
    import tokenizers
    import torch
    import transformers

    words = sorted({word for row in toy_rows() for word in row.text.split()})
    vocabulary = {token: index for index, token in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", *words])}
    pieces = tokenizers.Tokenizer(tokenizers.models.WordPiece(vocabulary, unk_token="[UNK]"))
    pieces.pre_tokenizer = tokenizers.pre_tokenizers.BertPreTokenizer()
    folder = tmp_path_factory.mktemp("bert")
    torch.manual_seed(0)
    shape = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
    transformers.BertModel(transformers.BertConfig(vocab_size=len(vocabulary), **shape)).save_pretrained(folder)
    transformers.PreTrainedTokenizerFast(tokenizer_object=pieces).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def edit_settings(tiny_bert):
    """Overrides that shrink the recipe `default` to the toy corpus."""
    return [
        f"encoder.source='{tiny_bert}'",
        "encoder.layers=1",
        "encoder.frozen_layers=0",
        "encoder.learning_rate=5e-3",
        "latents.content_size=8",
        "objectives.invariance.erased=1",
        "decoder.hidden_size=32",
        "words.hidden_size=16",
        *(f"words.labels.{label}.rows_per_step=0" for label in ("denied", "scope", "kind")),
        "screen.size=8",
        "training.learning_rate=2e-2",
        "training.evaluations=2",
        "training.steps=200",
    ]


@pytest.fixture(scope="session")
def edit_model(edit_settings, toy_corpus, tmp_path_factory):
    folder = tmp_path_factory.mktemp("edit") / "run"
    mightnot.train("default", toy_corpus, folder, overrides=edit_settings, device="cpu", progress=False)
    return folder


@pytest.fixture(scope="session")
def exported_model(edit_model, tmp_path_factory):
    return mightnot.export(edit_model, tmp_path_factory.mktemp("exported") / "model")


@pytest.fixture(scope="session")
def lesson_corpus(tmp_path_factory):
    from tests.toy_lessons import lesson_splits

    folder = tmp_path_factory.mktemp("lessons") / "corpus"
    save_corpus(folder, lesson_splits(), {"name": "toy lessons"})
    return folder


@pytest.fixture(scope="session")
def rewriter_settings(edit_model):
    """Overrides that shrink the recipe `rewriter` to the toy lessons."""
    return [
        f"training.start_from='{edit_model}'",
        "rewriter.layers=1",
        "rewriter.learning_rate=1e-2",
        "rewriter.min_tag_count=1",
        "training.learning_rate=2e-2",
        "training.batch_size=12",
        "training.precision=float32",
        "training.evaluations=1",
        "training.dev_rows=20",
        "training.steps=250",
    ]


@pytest.fixture(scope="session")
def rewriter_model(rewriter_settings, lesson_corpus, tmp_path_factory):
    folder = tmp_path_factory.mktemp("rewriter") / "run"
    mightnot.train("rewriter", lesson_corpus, folder, overrides=rewriter_settings, device="cpu", progress=False)
    return folder


@pytest.fixture(scope="session")
def exported_rewriter(rewriter_model, tmp_path_factory):
    return mightnot.export(rewriter_model, tmp_path_factory.mktemp("exported-rewriter") / "model")


@pytest.fixture(scope="session")
def counterpart_corpus(tmp_path_factory):
    from tests.toy_counterparts import counterpart_splits

    folder = tmp_path_factory.mktemp("counterparts") / "corpus"
    save_corpus(folder, counterpart_splits(), {"name": "toy counterparts"})
    return folder


@pytest.fixture(scope="session")
def comparer_settings(edit_model):
    """Overrides that shrink the recipe `comparer` to the toy counterparts."""
    return [
        f"training.start_from='{edit_model}'",
        "comparer.layers=1",
        "comparer.size=16",
        "comparer.learning_rate=5e-3",
        "training.learning_rate=1e-2",
        "training.batch_size=6",
        "training.precision=float32",
        "training.evaluations=1",
        "training.dev_rows=8",
        "training.steps=250",
    ]


@pytest.fixture(scope="session")
def comparer_model(comparer_settings, counterpart_corpus, tmp_path_factory):
    folder = tmp_path_factory.mktemp("comparer") / "run"
    mightnot.train("comparer", counterpart_corpus, folder, overrides=comparer_settings, device="cpu", progress=False)
    return folder


@pytest.fixture(scope="session")
def exported_comparer(comparer_model, tmp_path_factory):
    return mightnot.export(comparer_model, tmp_path_factory.mktemp("exported-comparer") / "model")
