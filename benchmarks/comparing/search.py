"""Two real retrievers over a small help site, before and after `rerank`."""

import csv
import re
import sqlite3
from collections import defaultdict
from collections.abc import Callable
from itertools import chain
from pathlib import Path

import numpy as np

from benchmarks.comparing.measures import TOP, Figures
from benchmarks.comparing.systems import Cosine, Mightnot, System

Retriever = Callable[[str], tuple[list[str], list[float]]]


def search(system: System, is_dev: bool) -> Figures:
    """Model-written queries of five kinds, each with one right passage. Every other one is for tuning."""
    if not (isinstance(system, Mightnot) and system.model.relates):
        return
    passages = {row["id"]: row["text"] for row in _table("passages")}
    queries, texts = _table("queries")[not is_dev :: 2], list(passages.values())
    for name, retrieve in ("SQLite", _keyword_search(texts)), ("MiniLM", _vector_search(texts)):
        places = defaultdict(list)
        for row in queries:
            found, scores = retrieve(row["query"])
            reranked = [hit.text for hit in system.model.rerank(row["query"], found, scores)]
            answer = passages[row["answer"]]
            places[row["kind"]].append([[answer in order[:top] for order in (found, reranked)] for top in (1, 3)])
        for kind, own in (places | {"all": list(chain(*places.values()))}).items():
            first, three = (f"{before} → {after}" for before, after in np.sum(own, axis=0))
            yield f"{name}, {len(own)} queries, {kind}: right passage first; in the top three", f"{first}; {three}"


def _table(name: str) -> list[dict[str, str]]:
    with Path(__file__).with_name(f"{name}.tsv").open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE))


def _keyword_search(texts: list[str]) -> Retriever:
    index = sqlite3.connect(":memory:")
    index.execute("create virtual table passages using fts5(text, tokenize=porter)")
    index.executemany("insert into passages values (?)", [(text,) for text in texts])

    def retrieve(query: str) -> tuple[list[str], list[float]]:
        words = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", query))
        found = index.execute("select text, -rank from passages(?) order by rank limit ?", (words, TOP)).fetchall()
        return [text for text, _ in found], [score for _, score in found]

    return retrieve


def _vector_search(texts: list[str]) -> Retriever:
    cosine = Cosine()

    def retrieve(query: str) -> tuple[list[str], list[float]]:
        scores = cosine.embed(texts) @ cosine.embed([query])[0]
        top = np.argsort(-scores, kind="stable")[:TOP]
        return [texts[at] for at in top], scores[top].tolist()

    return retrieve
