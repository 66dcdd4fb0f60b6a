"""What a run derives from its corpus and its starting point before the first step."""

import warnings
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from mightnot.corpus.store import Corpus
from mightnot.editing.tags import KEEP, REFUSALS, VARIANTS
from mightnot.errors import InputError, RecipeError
from mightnot.objectives.content import Similarity
from mightnot.runtime.device import pick_device
from mightnot.schema.assets import Assets
from mightnot.schema.factors import MISSING
from mightnot.schema.recipe import Recipe, WordLabel
from mightnot.schema.rows import Row
from mightnot.schema.word_labels import SHIPPED_LABELS
from mightnot.storage.folder import open_folder
from mightnot.text.pieces import MAX_PIECES
from mightnot.text.vocabulary import Vocabulary
from mightnot.text.words import split_words
from mightnot.training.learner import Learner
from mightnot.training.reference import ReferenceEncoder


def check_corpus(recipe: Recipe, corpus: Corpus) -> None:
    for split in ("train", "dev"):
        if not corpus.splits[split]:
            raise InputError(f"{split}.jsonl of {corpus.name} has no rows; training needs some in train and dev")
    start, rows = recipe.training.start_from, corpus.splits["train"]
    teaches_words = any(span.label in recipe.words.labels for row in rows for span in row.spans)
    # Word labels alone can be taught to a model that knows the factors already.
    known = open_folder(start).manifest.heads if start and teaches_words else {}
    for factor in recipe.factors:
        factor.indices(corpus.splits["dev"])
        if (factor.indices(rows) == MISSING).all() and factor.name not in known:
            raise InputError(f"no training row has the field {factor.field}; add it, or change the recipe's factors")
    if recipe.encoder.kind == "pretrained":
        limit = MAX_PIECES - 2
        for row in (*corpus.splits["train"], *corpus.splits["dev"]):
            if len(row.text) > limit and len(split_words(row.text)) > limit:
                raise InputError(f"row {row.id} has more than {limit} words; split it into sentences")
            _check_spans(row, recipe.words.labels)


def with_learnable_labels(recipe: Recipe, corpus: Corpus) -> Recipe:
    """A model must not claim a word label that nothing taught it: neither the corpus nor its starting model."""
    start = recipe.training.start_from
    learned = open_folder(start).manifest.recipe.words.labels if start else {}
    given = {span.label for row in corpus.splits["train"] for span in row.spans}
    latents = {None, *(factor.name for factor in recipe.factors)}
    labels = {
        name: one for name, one in recipe.words.labels.items() if name in {*given, *learned} and one.latent in latents
    }
    # `finetune` declares the shipped model's labels, whichever model it is told to start from.
    inherited = set(SHIPPED_LABELS if start else ()) - given
    asked = {*learned, *(recipe.words.labels.keys() - inherited)}
    if lacking := sorted(asked - labels.keys()):
        warnings.warn(
            f"the model will lack the word labels {', '.join(lacking)}; each needs an entry in words.labels, "
            "a latent among the factors or none, and training rows or a starting model that have it",
            stacklevel=2,
        )
    watches = tuple(name for name in recipe.screen.watches if name in labels)
    words, screen = (
        recipe.words.model_copy(update={"labels": labels}),
        recipe.screen.model_copy(update={"watches": watches}),
    )
    return recipe.model_copy(update={"words": words, "screen": screen})


def _check_spans(row: Row, labels: Mapping[str, WordLabel]) -> None:
    for span in row.spans:
        if label := labels.get(span.label):
            if not set(span.values) <= set(label.classes):
                known = ", ".join(map(repr, label.classes))
                raise InputError(f"row {row.id} gives {span.label} a value that is not its class; use one of {known}")
            if label.anchored != bool(span.anchor):
                cure = "give each of its spans an anchor" if label.anchored else "remove the anchor"
                raise InputError(f"row {row.id} and the recipe differ on whether {span.label} is anchored; {cure}")


def make_assets(recipe: Recipe, rows: Sequence[Row]) -> Assets:
    if recipe.training.start_from:
        return open_folder(recipe.training.start_from).assets()
    encoder, decoder = recipe.encoder, recipe.decoder
    found: dict = {}
    if decoder.kind == "lstm":
        found["vocabulary"] = Vocabulary.of((row.text for row in rows), decoder.vocabulary_size).tokens
    else:
        counts = Counter(tag for row in rows for edit in row.edits for tag in edit.tags.values() if tag != KEEP)
        tags = [tag for tag, count in counts.most_common() if count >= decoder.min_tag_count]
        if not tags:
            raise InputError("the corpus has no edits for the edit decoder to learn; use mightnot prepare mixed")
        varied = sorted({edit.factor for row in rows for edit in row.edits if edit.variant})
        found |= {"tags": [KEEP, *tags], "refusals": list(REFUSALS), "variants": VARIANTS, "varied": varied}
    if encoder.kind == "pretrained":
        reference = ReferenceEncoder(encoder.source, pick_device("cpu"))
        depth = reference.shape["num_hidden_layers"]
        if (encoder.layers or depth) > depth:
            raise RecipeError(f"encoder.layers is {encoder.layers}, but {encoder.source} has only {depth}")
        shape = reference.shape | {"num_hidden_layers": encoder.layers or depth}
        found |= {"tokenizer": reference.tokenizer.definition, "transformer": shape}
    return Assets(**found)


def set_first_weights(learner: Learner, rows: Sequence[Row]) -> None:
    recipe, start = learner.recipe, learner.recipe.training.start_from
    if start:
        learner.load_start(learner.vae)
    elif recipe.encoder.kind == "pretrained":
        published = ReferenceEncoder(recipe.encoder.source, pick_device("cpu")).transformer.state_dict()
        ours = learner.vae.encoder.get_submodule("transformer")
        ours.load_state_dict({name: published[name] for name in ours.state_dict()})
    similarity = learner.objectives.get("similarity")
    if isinstance(similarity, Similarity):
        chosen = np.random.default_rng(recipe.seed).permutation(len(rows))[: similarity.config.fit_rows]
        similarity.fit(learner.vae, learner.featurizer, [rows[at].text for at in chosen], start_content=not start)
