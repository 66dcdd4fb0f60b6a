"""Dependency parses over `split_words`, so that a token's index is also its tag's index."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from mightnot.errors import MissingExtraError, needs_extra
from mightnot.text.lexicon import is_in_phrase
from mightnot.text.words import Word, model_form, split_words

MODEL = "en_core_web_md"
_CACHE_VERSION = 1
_RESPELLED = {"i": "I", "im": "I'm", "ive": "I've"}

Analysis = list[tuple[str, str, int]]  # a word's Penn tag, dependency label and head


@dataclass(slots=True, eq=False)
class Token:
    i: int
    form: str
    tag: str
    dep: str
    sentence: list["Token"] = field(repr=False)
    head_index: int
    children: list["Token"] = field(default_factory=list, repr=False)

    @property
    def head(self) -> "Token":
        return self.sentence[self.head_index]

    def kids(self, *deps: str) -> list["Token"]:
        return [child for child in self.children if child.dep in deps]

    def near(self, offset: int) -> "Token":
        """The token `offset` places on, or a blank one beyond the sentence's ends."""
        index = self.i + offset
        return self.sentence[index] if 0 <= index < len(self.sentence) else Token(index, "", "", "", [], 0)

    def is_in(self, phrases: Iterable[str]) -> bool:
        return is_in_phrase([token.form for token in self.sentence], self.i, phrases)

    def ancestors(self) -> Iterator["Token"]:
        token = self
        while token.head is not token:
            token = token.head
            yield token

    def subtree(self) -> list["Token"]:
        found = [self]
        for token in found:
            found.extend(token.children)
        return sorted(found, key=lambda token: token.i)


@dataclass(slots=True)
class Parse:
    text: str
    words: list[Word]
    tokens: list[Token]


class Parser:
    """Parses each distinct text once. `cache_file` keeps the parses between runs."""

    def __init__(self, cache_file: Path | None = None) -> None:
        self._cache_file = cache_file
        self._analyses = dict(_read_cache(cache_file)) if cache_file and cache_file.exists() else {}

    def prepare(self, texts: Iterable[str]) -> None:
        """Parse in batches whatever is new, which is much faster than one text at a time."""
        new = [text for text in dict.fromkeys(texts) if text not in self._analyses]
        for start in range(0, len(new), 1000):
            batch = new[start : start + 1000]
            analyses = dict(zip(batch, _analyse(batch), strict=True))
            self._analyses.update(analyses)
            if self._cache_file:
                _append_cache(self._cache_file, analyses)

    def parse(self, text: str) -> Parse:
        self.prepare([text])
        words = split_words(text)
        if len(words) != len(self._analyses[text]):  # cached under other splitting rules
            del self._analyses[text]
            self.prepare([text])
        tokens: list[Token] = []
        for i, (word, (tag, dep, head)) in enumerate(zip(words, self._analyses[text], strict=True)):
            tokens.append(Token(i, model_form(word.text), tag, dep, tokens, head))
        for token in tokens:
            if token.head is not token:
                token.head.children.append(token)
        return Parse(text, words, tokens)


def _read_cache(path: Path) -> Iterator[tuple[str, Analysis]]:
    with path.open(encoding="utf-8") as lines:
        for line in lines:
            try:
                record = json.loads(line)
            except ValueError:
                continue  # an interrupted write: that text is parsed again
            if record.get("format_version") == _CACHE_VERSION:
                yield record["text"], record["parse"]


def _append_cache(path: Path, analyses: dict[str, Analysis]) -> None:
    records = ({"format_version": _CACHE_VERSION, "text": t, "parse": a} for t, a in analyses.items())
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="utf-8") as stream:
        stream.write("".join("\n" + json.dumps(record) for record in records))


@cache
def _pipeline() -> Any:
    with needs_extra("spacy", "Making edit pairs"):
        import spacy
    try:
        return spacy.load(MODEL, exclude=["ner", "lemmatizer", "attribute_ruler", "senter"])
    except OSError:
        raise MissingExtraError(
            f"Making edit pairs needs spaCy's {MODEL}; run python -m spacy download {MODEL}"
        ) from None


def _analyse(texts: list[str]) -> Iterator[Analysis]:
    pipeline = _pipeline()
    from spacy.tokens import Doc

    docs = (Doc(pipeline.vocab, words=_edited_spelling(text)) for text in texts)
    for doc in pipeline.pipe(docs, batch_size=128):
        yield [(token.tag_, token.dep_, token.head.i) for token in doc]


def _edited_spelling(text: str) -> list[str]:
    """The words as the parser's training text would spell them."""
    originals = [word.text for word in split_words(text)]
    spelled = []
    for i, original in enumerate(originals):
        form = model_form(original)
        shouted = original.isupper() and original.isalpha() and (len(original) > 4 or text.isupper())
        word = _RESPELLED.get(form, form if shouted or form != original.lower() else original)
        spelled.append(word.capitalize() if i == 0 and word.islower() else word)
    return spelled
