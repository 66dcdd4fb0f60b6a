"""Each measure gives its figures by name, or none for a system that it does not apply to."""

import time
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from statistics import median
from unittest.mock import patch

import numpy as np
from scipy.stats import spearmanr
from sklearn.metrics import precision_recall_fscore_support

from benchmarks.comparing.systems import Cosine, Inference, Mightnot, System
from benchmarks.shipped.cases import read_cases
from mightnot.corpus.sources import cannot, nevir, semantoneg, sick, stsb
from mightnot.model import reranking

TOP, TIMED_PAIRS, TIMED_QUERIES, PASSAGE_WORDS = 10, 640, 40, 120

Figures = Iterator[tuple[str, float | str]]


def _twins(is_dev: bool) -> list[nevir.Twins]:
    rows = nevir.read_twins()
    return rows[: nevir.TUNING_ROWS] if is_dev else rows[nevir.TUNING_ROWS :]


def paired_accuracy(system: System, is_dev: bool) -> Figures:
    """A row is right if each question prefers its own passage. A tie is a miss."""

    def accuracy(scores: np.ndarray) -> float:
        grid = scores.reshape(-1, 2, 2)
        return float(np.mean((grid[:, 0, 0] > grid[:, 0, 1]) & (grid[:, 1, 1] > grid[:, 1, 0])))

    asked = [(question, row.passages) for row in _twins(is_dev) for question in row.questions]
    by_score = system.scores([(question, passage) for question, passages in asked for passage in passages])
    yield "NevIR, paired accuracy, by `score`", accuracy(by_score)
    if isinstance(system, Mightnot) and system.model.relates:
        yield "The same, by `rerank` with no scores", accuracy(np.array([system.ranking_scores(*one) for one in asked]))


@cache
def _searches(is_dev: bool) -> list[tuple[str, tuple[str, str], list[str], list[float]]]:
    """Each question with its row's passages, its own first, and the embedder's best among all of NevIR's."""
    cosine, passages = Cosine(), list(dict.fromkeys(text for row in nevir.read_twins() for text in row.passages))
    asked = [(row.questions[at], (row.passages[at], row.passages[1 - at])) for row in _twins(is_dev) for at in (0, 1)]
    table = cosine.embed([question for question, _ in asked]) @ cosine.embed(passages).T
    tops = np.argsort(-table, axis=1, kind="stable")[:, :TOP]
    return [
        (question, own, [passages[at] for at in top], scores[top].tolist())
        for (question, own), scores, top in zip(asked, table, tops, strict=True)
    ]


def harm(system: System, is_dev: bool) -> Figures:
    firsts = []
    for question, own, passages, scores in [] if isinstance(system, Inference) else _searches(is_dev):
        if (first := system.first(question, passages, scores)) is not None:
            firsts.append([passages[first] in own, passages[first] == own[0]])
    if firsts:
        either, right = np.mean(firsts, axis=0)
        yield "MiniLM's top ten reranked: one of the question's two passages is first", either
        yield "The same: the right one is first", right


def opposites(system: System, _: bool) -> Figures:
    choices = semantoneg.read_choices()
    scores = system.scores([(one.text, option) for one in choices for option in one.options]).reshape(len(choices), -1)
    right = [np.sum(row >= row[one.answer]) == 1 for one, row in zip(choices, scores, strict=True)]
    yield "SemAntoNeg, by `score`", float(np.mean(right))


def contradictions(system: System, _: bool) -> Figures:
    rows = [(second, first, label == "contradiction") for first, second, label in sick.read_pairs()]
    return _contradictions(system, "SICK", rows)


def captions(system: System, _: bool) -> Figures:
    """Model-written and model-labelled pairs of SICK's kind, to tune on in its place."""
    lines = (line.split("\t") for line in Path(__file__).with_name("captions.tsv").read_text("utf-8").splitlines()[1:])
    return _contradictions(system, "Captions", [(left, right, label == "contradicts") for left, right, label in lines])


def _contradictions(system: System, name: str, rows: list[tuple[str, str, bool]]) -> Figures:
    if relations := system.relations([(left, right) for left, right, _ in rows]):
        truth, found = [label for *_, label in rows], [one == "contradicts" for one in relations]
        precision, recall, f1, _ = precision_recall_fscore_support(truth, found, average="binary")
        yield f"{name}, `contradicts`: F1, precision, recall", f"{f1:.3f}, {precision:.3f}, {recall:.3f}"


def cases(system: System, _: bool) -> Figures:
    rows = read_cases("compare")
    if relations := system.relations([(case["left"], case["right"]) for case in rows]):
        both = [{found, case["relation"]} for found, case in zip(relations, rows, strict=True)]
        right, opposite = sum(len(one) == 1 for one in both), both.count({"agrees", "contradicts"})
        yield f"`compare.tsv`, {len(rows)} cases: right, and opposite", f"{right}, {opposite}"


def similarity(system: System, _: bool) -> Figures:
    rows = stsb.read_pairs()
    if (found := system.similarities([(left, right) for left, right, _ in rows])) is not None:
        yield "Spearman of `similarity`, STS-B dev", spearmanr(found, [rating for *_, rating in rows]).statistic


def speed(system: System, _: bool) -> Figures:
    pairs = cannot.read_refutations()[: 2 * TIMED_PAIRS]
    with patch.object(system, "exact", True, create=True):
        system.scores(pairs[-8:])
        start = time.perf_counter()
        system.scores(pairs[:TIMED_PAIRS])
        yield "Short pairs a second", f"{TIMED_PAIRS / (time.perf_counter() - start):.0f}"
    if isinstance(system, Mightnot) and system.model.relates:
        yield f"Reranking {TOP} passages of {PASSAGE_WORDS} words", _reranking_time(system)
        with patch.object(reranking, "PARTNERS", PASSAGE_WORDS):
            yield "The same, if every sentence is read", _reranking_time(system)


def _reranking_time(system: Mightnot) -> str:
    rows = nevir.read_twins()
    long = dict.fromkeys(
        tuple(words[:PASSAGE_WORDS]) for row in rows if len(words := row.passages[0].split()) >= PASSAGE_WORDS
    )
    passages, seconds = [" ".join(words) for words in long], []
    for at, row in enumerate(rows[:TIMED_QUERIES]):
        start = time.perf_counter()
        system.model.rerank(row.questions[0], passages[at : at + TOP])
        seconds.append(time.perf_counter() - start)
    return f"{1000 * median(seconds):.0f} ms"
