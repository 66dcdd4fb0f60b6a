"""What a run derives from its corpus and its starting point before the first step."""

import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from mightnot.corpus.store import Corpus
from mightnot.editing.tags import JUDGED_REFUSALS, KEEP, REFUSALS, VARIANTS
from mightnot.errors import InputError, RecipeError
from mightnot.objectives.content import Similarity
from mightnot.runtime.device import pick_device
from mightnot.schema.assets import Assets
from mightnot.schema.factors import MISSING
from mightnot.schema.recipe import LATER_PARTS, DecoderConfig, PretrainedConfig, Recipe, WordLabel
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
    if recipe.training.only_rewriter:
        _check_lessons(recipe, corpus)
        return
    if recipe.training.only_comparer:
        _check_counterparts(corpus)
        return
    teaches_words = any(span.label in recipe.words.labels for row in rows for span in row.spans)
    # Word labels alone can be taught to a model that knows the factors already.
    known = open_folder(start).manifest.heads if start and teaches_words else {}
    for factor in recipe.factors:
        factor.indices(corpus.splits["dev"])
        if (factor.indices(rows) == MISSING).all() and factor.name not in known:
            raise InputError(f"no training row has the field {factor.field}; add it, or change the recipe's factors")
    if recipe.encoder.kind == "pretrained":
        for row in (*corpus.splits["train"], *corpus.splits["dev"]):
            _check_length(row, row.text)
            _check_spans(row, recipe.words.labels)


def _check_length(row: Row, text: str) -> None:
    if len(text) > (limit := MAX_PIECES - 2) and len(split_words(text)) > limit:
        raise InputError(f"row {row.id} has more than {limit} words; split it into sentences")


def _check_counterparts(corpus: Corpus) -> None:
    for row in (*corpus.splits["train"], *corpus.splits["dev"]):
        if not row.counterparts:
            raise InputError(f'row {row.id} has no "counterparts" to learn from; use mightnot prepare comparisons')
        for text in (row.text, *(one.text for one in row.counterparts)):
            _check_length(row, text)


def _check_lessons(recipe: Recipe, corpus: Corpus) -> None:
    factors = {factor.name for factor in recipe.factors}
    for row in (*corpus.splits["train"], *corpus.splits["dev"]):
        if not row.lessons:
            raise InputError(f"row {row.id} has no rewrite to learn from; prepare a file of texts and their rewrites")
        for name in {lesson.move.factor for lesson in row.lessons} - factors:
            raise InputError(f"row {row.id} rewrites the factor {name}, which this model lacks")


def teaches_pairs(recipe: Recipe, corpus: Corpus) -> bool:
    """Whether a recipe that adapts a whole model is given rewrites, which only the rewriter learns from."""
    rows = corpus.splits["train"]
    if recipe.training.only or not recipe.training.start_from or not any(row.lessons for row in rows):
        return False
    if any(row.spans or any(row.labels.get(one.field) is not None for one in recipe.factors) for row in rows):
        raise InputError(
            f"{corpus.name} holds both labels and rewrites; prepare each on its own, train on the labels, "
            "and then on the rewrites with --set training.start_from=THAT_RUN"
        )
    return True


def for_pairs(recipe: Recipe) -> Recipe:
    """The recipe with only its rewriter trained, at the starting model's depth and threshold."""
    assert recipe.training.start_from
    start = open_folder(recipe.training.start_from).manifest.recipe.rewriter
    if not start.layers:
        raise RecipeError(
            f"{recipe.training.start_from} has no rewriter to learn rewrites with; "
            "start from the shipped model, default, or one fine-tuned from it"
        )
    rewriter = start.model_copy(update=recipe.rewriter.model_dump(exclude_unset=True, exclude={"layers"}))
    training = recipe.training.model_copy(update={"only_rewriter": True})
    return recipe.model_copy(update={"rewriter": rewriter, "training": training})


def with_parts_of_start(recipe: Recipe) -> Recipe:
    """What a run does not train stays as its starting model has it."""
    start = open_folder(recipe.training.start_from).manifest.recipe if recipe.training.start_from else None
    if start and (only := recipe.training.only):
        if start.decoder.kind != "edit":
            raise RecipeError(f"{recipe.training.start_from} is no edit model, so it can have no {only}")
        own = {name: getattr(recipe, name) for name in ("name", "seed", only, "training")}
        objectives = start.objectives.model_copy(update={"anchor": recipe.objectives.anchor})
        return start.model_copy(update=own | {"objectives": objectives})
    for part in LATER_PARTS:
        if getattr(recipe, part).layers and not (start and getattr(start, part).layers):
            raise RecipeError(f"a new {part} is trained in a run of its own; train the recipe {part} after this one")
        if start and not getattr(recipe, part).layers and recipe.decoder.kind == "edit":
            recipe = recipe.model_copy(update={part: getattr(start, part)})
    return recipe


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
        assets = open_folder(recipe.training.start_from).assets()
        return _with_rewriter_tags(assets, recipe, rows) if recipe.training.only_rewriter else assets
    encoder, decoder = recipe.encoder, recipe.decoder
    found: dict = {}
    if isinstance(decoder, DecoderConfig):
        texts, size = (row.text for row in rows), decoder.vocabulary_size
        vocabulary = Vocabulary.of_pieces(texts, size) if decoder.word_pieces and size else Vocabulary.of(texts, size)
        found["vocabulary"] = vocabulary.tokens
    else:
        counts = Counter(tag for row in rows for edit in row.edits for tag in edit.tags.values() if tag != KEEP)
        tags = [tag for tag, count in counts.most_common() if count >= decoder.min_tag_count]
        if not tags:
            raise InputError("the corpus has no edits for the edit decoder to learn; use mightnot prepare mixed")
        varied = sorted({edit.factor for row in rows for edit in row.edits if edit.variant})
        found |= {"tags": [KEEP, *tags], "refusals": list(REFUSALS), "variants": VARIANTS, "varied": varied}
    if isinstance(encoder, PretrainedConfig):
        reference = ReferenceEncoder(encoder.source, pick_device("cpu"))
        depth = reference.shape["num_hidden_layers"]
        if (encoder.layers or depth) > depth:
            raise RecipeError(f"encoder.layers is {encoder.layers}, but {encoder.source} has only {depth}")
        shape = reference.shape | {"num_hidden_layers": encoder.layers or depth}
        found |= {"tokenizer": reference.tokenizer.definition, "transformer": shape}
    return Assets(**found)


def _with_rewriter_tags(assets: Assets, recipe: Recipe, rows: Sequence[Row]) -> Assets:
    """New tags follow those that the starting model has."""
    counts = Counter(tag for row in rows for lesson in row.lessons for tag in (lesson.tags or {}).values())
    common = [tag for tag, count in counts.most_common() if count >= recipe.rewriter.min_tag_count]
    tags = list(dict.fromkeys([KEEP, *assets.rewriter_tags, *common]))
    return replace(assets, rewriter_tags=tags, rewriter_refusals=assets.rewriter_refusals or list(JUDGED_REFUSALS))


def _start_part(learner: Learner, part: str) -> None:
    """From the top layers of the pretrained encoder, which ours leaves out."""
    encoder, network = learner.recipe.encoder, getattr(learner.vae, part)
    assert isinstance(encoder, PretrainedConfig) and network
    published = ReferenceEncoder(encoder.source, pick_device("cpu")).transformer.encoder.layer
    for ours, theirs in zip(reversed(network.layers.layer), reversed(published), strict=False):
        ours.load_state_dict(theirs.state_dict())


def set_first_weights(learner: Learner, rows: Sequence[Row]) -> None:
    recipe, start = learner.recipe, learner.recipe.training.start_from
    if start:
        if (only := recipe.training.only) and not getattr(open_folder(start).manifest.recipe, only).layers:
            _start_part(learner, only)
        learner.load_start(learner.vae)
    elif isinstance(recipe.encoder, PretrainedConfig):
        published = ReferenceEncoder(recipe.encoder.source, pick_device("cpu")).transformer.state_dict()
        ours = learner.vae.encoder.get_submodule("transformer")
        ours.load_state_dict({name: published[name] for name in ours.state_dict()})
    similarity = learner.objectives.get("similarity")
    if isinstance(similarity, Similarity):
        chosen = np.random.default_rng(recipe.seed).permutation(len(rows))[: similarity.config.fit_rows]
        similarity.fit(learner.vae, learner.featurizer, [rows[at].text for at in chosen], start_content=not start)
