"""The Model class. One string in gives one result; an iterable gives a list in the same order."""

import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar, get_args, overload

import numpy as np

from mightnot.arrays import Floats
from mightnot.errors import InputError, UnsupportedError, needs_extra
from mightnot.files import damaged
from mightnot.model.aims import find_aims
from mightnot.model.analysis import analyze_in_parts, analyze_texts
from mightnot.model.assessment import assess_splits, assess_texts
from mightnot.model.chunks import in_chunks
from mightnot.model.comparison import compare_claims, compare_texts, read_texts
from mightnot.model.density import Density
from mightnot.model.goals import Goal, checked_share, checked_switch, hedging_goal
from mightnot.model.inputs import Texts, index_of, listed, paired
from mightnot.model.labelling import label_texts
from mightnot.model.mentions import Mention, find_mentions, given_mentions
from mightnot.model.passages import SplitText
from mightnot.model.reader import Reader
from mightnot.model.records import Analysis, Comparison, Encoding, Finding, Hit, LabelledWord, Posterior, Rewrite
from mightnot.model.regenerating import Regenerator
from mightnot.model.reranking import rerank
from mightnot.model.results import (
    COMPARISON_SPECIMEN,
    FINDING_SPECIMEN,
    HIT_SPECIMEN,
    REWRITE_SPECIMEN,
    Assessments,
    Results,
    analysis_specimen,
)
from mightnot.model.rewriting import ByDecoder, SentenceRewriter, rewrite_texts
from mightnot.model.word_reader import WordReader
from mightnot.model.writer import Method, Writer
from mightnot.runtime.base import Runtime
from mightnot.schema.assets import Assets
from mightnot.schema.factors import NEGATION, UNCERTAINTY
from mightnot.schema.recipe import DecoderConfig
from mightnot.schema.rows import Label, Offsets
from mightnot.schema.word_labels import CLAIM_LABELS, STATUS_LABELS
from mightnot.storage.folder import DENSITY, MANIFEST, ModelFolder, folder_of_files
from mightnot.text.sentences import Segment, require_segment
from mightnot.text.shorthand import Shorthand

Result = TypeVar("Result")
REWRITE_OPTIONS = ("segment", "hedged", "certainty", "at", "contractions", "min_confidence")
CANDIDATES, SPREAD = 16, 0.7
SPREAD_RANGE = (0.01, 10)
USE_GENERATIVE = "use load(generative=True), or --model generative"
USE_SHIPPED = "use the shipped model, default, or one fine-tuned from it"


def _like(texts: Texts, results: list[Any], specimen: Any) -> Any:
    return results[0] if isinstance(texts, str) else Results(results, specimen, index_of(texts))


def _require_at_least(name: str, value: int, least: int) -> None:
    if not isinstance(value, int | np.integer) or value < least:
        raise InputError(f"{name} is {value!r}; give a whole number from {least} up")


def _start_runtime(folder: ModelFolder, assets: Assets, device: str | None) -> Runtime:
    if device is None and (graphs := folder.graphs()):
        from mightnot.runtime.onnx import OnnxRuntime

        return OnnxRuntime(graphs, assets)
    with needs_extra("train", f"naming the device {device}" if device else f"the model in {folder.path}"):
        from mightnot.runtime.device import pick_device
        from mightnot.runtime.pytorch import TorchRuntime
        from mightnot.storage.weights import read_weights

        place = pick_device(device, folder.manifest.recipe)
        try:
            return TorchRuntime(folder.manifest.recipe, assets, read_weights(folder), place)
        except ValueError as error:
            raise damaged(folder.path / MANIFEST, str(error)) from None


# Stored pickles name this function, so it keeps its name and place. A pool sends the same model with every task.
@lru_cache(maxsize=1)
def _unpickle(
    files: tuple[tuple[str, bytes], ...], device: str | None, read_as: tuple[tuple[str, str], ...] = ()
) -> "Model":
    return Model(folder_of_files(Path("<pickle>"), dict(files)), device, dict(read_as))


class Model:
    """A trained model. Get one from `mightnot.load` or `mightnot.train`. Threads may share it, and it pickles."""

    def __init__(
        self, folder: ModelFolder, device: str | None = None, read_as: Mapping[str, str] | None = None
    ) -> None:
        shorthand = None if read_as is None or read_as == {} else Shorthand(read_as)
        manifest, assets = folder.manifest, folder.assets()
        self.recipe, self.training = manifest.recipe, manifest.training
        self.factors = self.recipe.factors
        self.generative = self.recipe.generative
        self.supervised = self.recipe.objectives.inf.weight > 0
        self._assets, self._calibration = assets, manifest.calibration
        self._reader = Reader(manifest, _start_runtime(folder, assets, device), shorthand)
        self._words = WordReader(self._reader, self.recipe.words)
        self.assesses = all(label in self._words.columns for label in STATUS_LABELS)
        self.judges = self.recipe.rewriter.layers > 0
        self.relates = self.recipe.comparer.layers > 0
        self.aims = self.judges and all(label in self._words.columns for label in CLAIM_LABELS)
        self.analysis_specimen = analysis_specimen(self.factors, self._words.has_kinds, self._words.has_certainty)
        self.class_means = self._reader.class_means
        if isinstance(self.recipe.decoder, DecoderConfig):
            self._writer = Writer(self._reader.runtime, self.recipe.decoder, assets)
        self._density = Density.from_bytes(folder.read(DENSITY)) if DENSITY in manifest.files else None
        self._files, self.device = tuple(folder.held.items()), device

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds the folder's files, so it opens on another machine and in a later release."""
        shorthand = self._reader.shorthand
        return _unpickle, (self._files, self.device, tuple(shorthand.readings.items()) if shorthand else ())

    def __deepcopy__(self, memo: object) -> "Model":
        """A model never changes, and scikit-learn copies its parameters for every fold."""
        return self

    def __repr__(self) -> str:
        return f"Model({self.recipe.name}: {self.recipe.encoder.kind} encoder, {self.recipe.decoder.kind} decoder)"

    @overload
    def analyze(self, texts: str, *, segment: Segment = ...) -> Analysis: ...  # type: ignore[overload-overlap]
    @overload
    def analyze(self, texts: Iterable[str], *, segment: Segment = ...) -> Results[Analysis]: ...
    def analyze(self, texts: Texts, *, segment: Segment = "auto") -> Analysis | Results[Analysis]:
        """Each factor's probability and label, for the text and for each of its sentences, and the cue words."""
        self._require_supervised("analyze")
        require_segment(segment)
        analyses = self._in_chunks(lambda chunk: analyze_texts(self._words, chunk, segment), listed(texts))
        return _like(texts, analyses, self.analysis_specimen)

    def analyze_in_parts(self, texts: Iterable[tuple[str, Sequence[Offsets]]], segment: Segment) -> list[Analysis]:
        """`analyze` for spaCy, which brings each text's sentences."""
        self._require_supervised("analyze")
        return self._in_chunks(lambda chunk: analyze_in_parts(self._words, chunk, segment), texts)

    @overload
    def assess(  # type: ignore[overload-overlap]
        self, texts: str, terms: Texts | None = ..., *, spans: Iterable[Any] | None = ..., segment: Segment = ...
    ) -> Results[Finding]: ...
    @overload
    def assess(
        self,
        texts: Iterable[str],
        terms: Texts | None = ...,
        *,
        spans: Iterable[Any] | None = ...,
        segment: Segment = ...,
    ) -> Assessments: ...
    def assess(
        self, texts: Texts, terms: Texts | None = None, *, spans: Iterable[Any] | None = None, segment: Segment = "auto"
    ) -> Results[Finding] | Assessments:
        """Whether each mention of a term is present, absent, possible or hypothetical.

        Give the `terms` to look for, or your own `spans`: a list of (start, end) for each text.
        """
        self._require_word_labels("assess", self.assesses)
        require_segment(segment)
        if (terms is None) == (spans is None):
            raise InputError('assess needs either terms, such as ["fever"], or spans, such as [(3, 8)]; give one')
        inputs = listed(texts)
        if terms is not None:
            mentions = find_mentions(inputs, terms, self._reader.shorthand)
        else:
            mentions = given_mentions(inputs, [spans] if isinstance(texts, str) else spans)
        found = self._in_chunks(
            lambda chunk: assess_texts(self._words, chunk, segment), zip(inputs, mentions, strict=True)
        )
        results = [Results(findings, FINDING_SPECIMEN) for findings in found]
        return results[0] if isinstance(texts, str) else Assessments(results, index_of(texts))

    def split_text(self, text: str, segment: Segment) -> SplitText:
        return SplitText(text, segment, self._reader.shorthand)

    def assess_splits(self, texts: Iterable[tuple[SplitText, Sequence[Mention]]]) -> list[list[Finding | None]]:
        """`assess` for callers that ask about one text many times, or that deal with a wordless span themselves."""
        self._require_word_labels("assess", self.assesses)
        return self._in_chunks(lambda chunk: assess_splits(self._words, chunk), texts)

    def label_words(self, texts: Texts, *, segment: Segment = "auto") -> list[LabelledWord] | list[list[LabelledWord]]:
        """Each word's latents, and its class for every word label of the recipe."""
        self._require_word_labels("label_words", bool(self._words.labels))
        require_segment(segment)
        found = self._in_chunks(lambda chunk: label_texts(self._words, chunk, segment), listed(texts))
        return found[0] if isinstance(texts, str) else found

    @overload
    def rewrite(  # type: ignore[overload-overlap]
        self, texts: str, negated: bool | None = None, uncertain: bool | None = None, **options: Any
    ) -> Rewrite: ...
    @overload
    def rewrite(
        self, texts: Iterable[str], negated: bool | None = None, uncertain: bool | None = None, **options: Any
    ) -> Results[Rewrite]: ...
    def rewrite(
        self,
        texts: Texts,
        negated: bool | None = None,
        uncertain: bool | None = None,
        *,
        alternatives: int = 0,
        **states: Any,
    ) -> Rewrite | Results[Rewrite]:
        """Bring each text to the target states; None keeps a factor. Other factors go by their name or field.

        It takes the options of `rewrite_to` too, but for any that is the name of one of this model's factors.
        """
        options = self._options(states, REWRITE_OPTIONS)
        states = {"negated": negated, "uncertain": uncertain, **states}
        return self.rewrite_to(texts, states, alternatives=alternatives, **options)

    def rewrite_to(
        self,
        texts: Texts,
        states: Mapping[str, Label],
        *,
        alternatives: int = 0,
        segment: Segment = "auto",
        hedged: bool | None = None,
        certainty: float | None = None,
        at: Any = None,
        contractions: bool | None = None,
        min_confidence: float | None = None,
    ) -> Any:
        """`rewrite` for the commands and the server: the states stand apart, so no factor's name hides an option.

        `hedged` adds or removes only real hedges, and `certainty`, from 0 to 1, says how strong a one. `at` is a verb
        of the one claim to change, or its (start, end): one for all texts, or one for each.
        """
        self._require_supervised("rewrite")
        targets, hedging = self._targets(states), hedging_goal(hedged, certainty)
        if hedging[0] is not None:
            self._require_rewriter("hedged" if certainty is None else "certainty", self._words.has_kinds)
            if UNCERTAINTY.name in targets:
                raise InputError("uncertain cannot be given with hedged or certainty; leave it out")
        elif not targets:
            raise InputError(f"rewrite needs a target state; give one for {' or '.join(f.field for f in self.factors)}")
        return self._rewrite(texts, Goal(targets, *hedging), at, alternatives, segment, contractions, min_confidence)

    @overload
    def flip(self, texts: str, **options: Any) -> Rewrite: ...  # type: ignore[overload-overlap]
    @overload
    def flip(self, texts: Iterable[str], **options: Any) -> Results[Rewrite]: ...
    def flip(  # type: ignore[misc]
        self,
        texts: Texts,
        *,
        alternatives: int = 0,
        segment: Segment = "auto",
        contractions: bool | None = None,
        min_confidence: float | None = None,
    ) -> Rewrite | Results[Rewrite]:
        """The opposite of each sentence's main claim, whichever polarity it has."""
        self._require_supervised("flip")
        if not self._factor(NEGATION.name).binary:
            raise UnsupportedError("flip needs a negation of two classes; use rewrite with this model")
        return self._rewrite(texts, Goal(flips=True), None, alternatives, segment, contractions, min_confidence)

    def _rewrite(
        self,
        texts: Texts,
        goal: Goal,
        at: Any,
        alternatives: int,
        segment: Segment,
        contractions: bool | None,
        min_confidence: float | None,
    ) -> Any:
        require_segment(segment)
        _require_at_least("alternatives", alternatives, 0)
        style, least = checked_switch("contractions", contractions), checked_share("min_confidence", min_confidence)
        for name, value in {"at": at, "contractions": style, "min_confidence": least}.items():
            if value is not None:
                self._require_rewriter(name, self.aims or not (name == "at" or goal.flips))
        goal = replace(goal, wanted=1 + alternatives, contractions=style, min_confidence=least)
        inputs, rewriter = listed(texts), self._rewriter(goal)
        rewrites = self._in_chunks(
            lambda chunk: rewrite_texts(self._reader, rewriter, chunk, goal, segment),
            zip(inputs, find_aims(inputs, at), strict=True),
        )
        return _like(texts, rewrites, REWRITE_SPECIMEN)

    def encode(self, texts: Texts, *, segment: Segment = "auto") -> Encoding:
        """The posterior means. An empty text gives zeros."""
        require_segment(segment)
        empty = np.zeros(self._reader.width, np.float32)
        means = self._in_chunks(
            lambda chunk: [one.mean if one else empty for one in read_texts(self._reader, chunk, segment)],
            listed(texts),
        )
        arrays = self._reader.split(means)
        if isinstance(texts, str):
            return Encoding({name: array[0] for name, array in arrays.items()})
        return Encoding(arrays, index_of(texts))

    @overload
    def compare(self, left: str, right: str, *, segment: Segment = ...) -> Comparison: ...  # type: ignore[overload-overlap]
    @overload
    def compare(self, left: Texts, right: Texts, *, segment: Segment = ...) -> Results[Comparison]: ...
    def compare(self, left: Texts, right: Texts, *, segment: Segment = "auto") -> Comparison | Results[Comparison]:
        """Whether two texts agree or contradict each other, and how alike their content, polarity and certainty are."""
        self._require_supervised("compare")
        require_segment(segment)
        compare = compare_claims if self.relates else compare_texts
        results = self._in_chunks(lambda chunk: compare(self._reader, chunk, segment), paired(left, right))
        return _like(right if isinstance(left, str) else left, results, COMPARISON_SPECIMEN)

    def rerank(
        self, query: str, passages: Texts, scores: Iterable[float] | None = None, *, segment: Segment = "auto"
    ) -> Results[Hit]:
        """The passages, best first: those that agree with the query pass those that contradict it.

        `scores` are any retriever's, the highest for the best. With none, the passages are ranked by their words.
        """
        if not self.relates:
            raise UnsupportedError(f"rerank needs a comparer that this model lacks; {USE_SHIPPED}")
        require_segment(segment)
        return Results(rerank(self._reader, query, listed(passages), scores, segment), HIT_SPECIMEN)

    def posterior(self, texts: Iterable[str]) -> Posterior:
        """q(z | text), with each text read as one statement."""
        read = self._in_chunks(lambda chunk: [(one.mean, one.std) for one in self._reader.read(chunk)], listed(texts))
        return Posterior(self._reader.split([mean for mean, _ in read]), self._reader.split([std for _, std in read]))

    def classify(self, latents: Mapping[str, Floats]) -> dict[str, Floats]:
        """Each factor's class probabilities, by the model's own heads."""
        return self._reader.classify(latents)

    def decode(
        self, latents: Mapping[str, Floats], method: Method = "greedy", seed: int = 0, beam_size: int = 4
    ) -> list[str]:
        """A sentence for each row of the latents."""
        self._require_generative("decode")
        if method not in get_args(Method):
            raise InputError(f"there is no decoding method {method!r}; use greedy, sample or beam")
        _require_at_least("beam_size", beam_size, 1)
        try:
            parts = [np.reshape(latents[name], (-1, size)) for name, size in self.recipe.latent_sizes.items()]
            z = np.concatenate(parts, axis=1, dtype=np.float32)
        except (KeyError, ValueError):
            raise InputError(f"decode needs equally many rows of each latent: {self.recipe.latent_sizes}") from None
        if not np.isfinite(z).all():
            raise InputError("the latents hold NaN or infinity; give finite numbers")
        return [found[0] for found in self._writer.write(z, method, seed, beam_size)]

    @overload
    def reconstruct(self, texts: str, method: Method = ..., seed: int = ..., beam_size: int = ...) -> str: ...  # type: ignore[overload-overlap]
    @overload
    def reconstruct(
        self, texts: Iterable[str], method: Method = ..., seed: int = ..., beam_size: int = ...
    ) -> list[str]: ...
    def reconstruct(
        self, texts: Texts, method: Method = "greedy", seed: int = 0, beam_size: int = 4
    ) -> str | list[str]:
        """Decode each text's posterior mean."""
        inputs = listed(texts)
        decoded = self.decode(self._means_to_decode("reconstruct", inputs), method, seed, beam_size)
        decoded = _blank_where_empty(inputs, decoded)
        return decoded[0] if isinstance(texts, str) else decoded

    def sample(
        self, count: int = 1, method: Method = "greedy", seed: int = 0, beam_size: int = 4, **states: Label
    ) -> list[str]:
        """Decode draws from where the training sentences lie, or from the prior if the model does not store that.

        A factor given a state is set to that class's mean, and the other latents are drawn to suit it.
        It also takes `spread`, which scales the mixture's standard deviations, and `candidates`: of so many draws
        for each text, the one that the decoder is surest of is kept.
        """
        options = self._options(states, ["candidates", "spread"])
        candidates = options.get("candidates", CANDIDATES if self._density else 1)
        spread = options.get("spread", SPREAD)
        if not SPREAD_RANGE[0] <= spread <= SPREAD_RANGE[1]:
            raise InputError(f"spread must be from {SPREAD_RANGE[0]} to {SPREAD_RANGE[1]}, not {spread}")
        if "spread" in options and not self._density:
            raise UnsupportedError("spread needs the density that a finished run stores, and this model has none")
        density = self._density.scaled(spread) if self._density else None
        return self.decode(self._draw(density, count, seed, states, candidates), method, seed, beam_size)

    def sample_prior(
        self, count: int = 1, method: Method = "greedy", seed: int = 0, beam_size: int = 4, **states: Label
    ) -> list[str]:
        """Decode draws from the prior. A factor given a state is set to that class's mean."""
        return self.decode(self._draw(None, count, seed, states), method, seed, beam_size)

    def _draw(
        self, density: Density | None, count: int, seed: int, states: Mapping[str, Label], candidates: int = 1
    ) -> dict[str, Floats]:
        self._require_generative("sample")
        _require_at_least("count", count, 0)
        _require_at_least("seed", seed, 0)
        _require_at_least("candidates", candidates, 1)
        given: dict[int, float] = {}
        for name, index in self._targets(states).items():
            given |= dict(enumerate(self.class_means[name][index], self._reader.columns[name].start))
        rng, rows = np.random.default_rng(seed), count * candidates
        z = density.draw(rows, rng, given) if density else rng.standard_normal((rows, self._reader.width), np.float32)
        z[:, list(given)] = list(given.values())
        return self._reader.split(self._writer.surest(z, candidates) if rows > count else z)

    def interpolate(
        self,
        start: str,
        end: str,
        steps: int = 5,
        method: Method = "greedy",
        seed: int = 0,
        beam_size: int = 4,
    ) -> list[str]:
        """Decode `steps` evenly spaced points from one text's latents to the other's, both ends included."""
        _require_at_least("steps", steps, 2)
        ends = self._means_to_decode("interpolate", listed([start, end]))
        path = {name: np.linspace(first, last, steps) for name, (first, last) in ends.items()}
        return self.decode(path, method, seed, beam_size)

    def transfer(
        self,
        texts: Texts,
        source: Texts,
        factors: str | Sequence[str] | None = None,
        method: Method = "greedy",
        seed: int = 0,
        beam_size: int = 4,
    ) -> str | list[str]:
        """Decode each text's content with the named factors (all, by default) of its `source`."""
        pairs = paired(texts, source)
        names = self.class_means if factors is None else [self._factor(name).name for name in listed(factors)]
        receivers = [text for text, _ in pairs]
        latents = self._means_to_decode("transfer", receivers)
        given = self.posterior([text for _, text in pairs]).mean
        decoded = self.decode(latents | {name: given[name] for name in names}, method, seed, beam_size)
        decoded = _blank_where_empty(receivers, decoded)
        return decoded[0] if isinstance(texts, str) and isinstance(source, str) else decoded

    def _in_chunks(self, work: Callable[[list[Any]], list[Result]], items: Iterable[Any]) -> list[Result]:
        return in_chunks(work, items, self._reader.runtime.overlaps)

    def _means_to_decode(self, call: str, texts: list[str]) -> dict[str, Floats]:
        self._require_generative(call)
        if too_long := sum(map(self._writer.is_too_long, texts)):
            limit = self._writer.max_length
            warnings.warn(f"{too_long} text(s) pass the {limit} tokens that this model writes", stacklevel=3)
        if unspelt := sum(map(self._writer.cannot_spell, texts)):
            warnings.warn(f"{unspelt} text(s) have characters that this model cannot read or write", stacklevel=3)
        return self.posterior(texts).mean

    def _rewriter(self, goal: Goal) -> SentenceRewriter:
        decoder = self.recipe.decoder
        if isinstance(decoder, DecoderConfig):
            return ByDecoder(self._reader, Regenerator(self._reader, self._writer))
        # These load late, since analyze starts faster without the edits.
        if not self.judges or (goal.flips and not self.aims):
            from mightnot.model.editor import Editor

            return ByDecoder(self._reader, Editor(self._reader, self._assets, decoder.min_confidence))
        from mightnot.model.judging import Judge
        from mightnot.model.rewriter import Rewriter

        judge = Judge(self._reader, self._assets, self._calibration)
        return Rewriter(self._words, judge, self.recipe.rewriter.min_confidence)

    def _options(self, states: dict[str, Any], names: Iterable[str]) -> dict[str, Any]:
        """Take these out of `states`, unless a factor of the model has the same name."""
        own = {name for factor in self.factors for name in (factor.name, factor.field)}
        return {name: states.pop(name) for name in names if name in states and name not in own}

    def _factor(self, key: str) -> Any:
        for factor in self.factors:
            if key in (factor.name, factor.field):
                return factor
        raise InputError(f"this model has no factor {key}; it has {', '.join(f.name for f in self.factors)}")

    def _targets(self, states: Mapping[str, Label]) -> dict[str, int]:
        chosen = ((self._factor(key), state) for key, state in states.items() if state is not None)
        return {factor.name: factor.index_of(state) for factor, state in chosen}

    def _require_generative(self, call: str) -> None:
        if not self.generative:
            raise UnsupportedError(f"{call} needs an LSTM decoder, and this model edits; {USE_GENERATIVE}")

    def _require_word_labels(self, call: str, has_them: bool) -> None:
        if not has_them:
            raise UnsupportedError(f"{call} needs word labels that this model lacks; {USE_SHIPPED}")

    def _require_rewriter(self, option: str, has_word_labels: bool) -> None:
        if not (self.judges and has_word_labels):
            raise UnsupportedError(f"{option} needs a rewriter and word labels that this model lacks; {USE_SHIPPED}")

    def _require_supervised(self, call: str) -> None:
        if not self.supervised:
            raise UnsupportedError(f"{call} needs a model trained with the inf objective, such as cpu/full")


def _blank_where_empty(texts: list[str], decoded: list[str]) -> list[str]:
    return [output if text.strip() else "" for text, output in zip(texts, decoded, strict=True)]
