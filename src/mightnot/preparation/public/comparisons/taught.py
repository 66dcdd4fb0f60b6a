"""More opposites: look-alike adjectives, sorted by a larger model that was trained on inference."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch

from mightnot.corpus.labelled.claims import Opposites
from mightnot.editing.inflection import is_adjective, is_common_word, is_verb
from mightnot.errors import DownloadError
from mightnot.nn.matmul import has_fast_bfloat16

TEACHER = "cross-encoder/nli-deberta-v3-xsmall"
EMBEDDINGS = "sentence-transformers/all-MiniLM-L6-v2"
SAID, DENIED = "It is {}.", "It is not {}."
PREFIXES = ("un", "non", "in", "im", "ir", "il", "dis")
NEIGHBOURS, SURE, BATCH = 4, 0.9, 256


def taught_opposites(known_words: set[str]) -> list[Opposites]:
    """An adjective's `known_words` with a prefix are candidates too."""
    pairs = sorted({(min(pair), max(pair)) for pair in _candidates(known_words)})
    teacher = _Teacher()
    chances = teacher.chances([(SAID.format(a), SAID.format(b)) for a, b in pairs])["contradiction"]
    clashing = [pair for pair, chance in zip(pairs, chances, strict=True) if chance > SURE]
    # The teacher calls any two colours a contradiction, but of true opposites each follows from the other's denial.
    opposed = teacher.exhaustive([(b, a) for a, b in teacher.exhaustive(clashing)])
    return [Opposites(SAID, [a], [b]) for a, b in opposed]


def _candidates(known_words: set[str]) -> Iterator[tuple[str, str]]:
    tokenizer, encoder = _loaded(EMBEDDINGS, "AutoModel")
    vocabulary = tokenizer.get_vocab()
    adjectives = sorted(word for word in vocabulary if word.isalpha() and is_adjective(word) and is_common_word(word))
    vectors = encoder.get_input_embeddings().weight.detach()[[vocabulary[word] for word in adjectives]]
    vectors = torch.nn.functional.normalize(vectors - vectors.mean(0))
    for word, nearest in zip(adjectives, (vectors @ vectors.T).topk(NEIGHBOURS + 1).indices.tolist(), strict=True):
        yield from ((word, adjectives[at]) for at in nearest[1:])
    for word in filter(lambda word: word[-1].isalpha(), known_words | vocabulary.keys()):
        for stem in (word.removeprefix(prefix).lstrip("-") for prefix in PREFIXES if word.startswith(prefix)):
            if len(stem) > 2 and stem in vocabulary and (is_adjective(stem) or is_verb(stem, "participle")):
                yield stem, word


def _loaded(name: str, kind: str) -> tuple[Any, Any]:
    import transformers  # slow to import

    transformers.logging.disable_progress_bar()
    try:
        return transformers.AutoTokenizer.from_pretrained(name), getattr(transformers, kind).from_pretrained(name)
    except OSError as error:
        raise DownloadError(f"cannot load {name} ({str(error).splitlines()[0]}); check the connection") from error


class _Teacher:
    def __init__(self) -> None:
        self._tokenizer, self._model = _loaded(TEACHER, "AutoModelForSequenceClassification")

    @torch.inference_mode()
    def chances(self, pairs: Sequence[tuple[str, str]]) -> dict[str, np.ndarray]:
        found = []
        with torch.autocast("cpu", torch.bfloat16, enabled=has_fast_bfloat16(torch.device("cpu"))):
            for at in range(0, len(pairs), BATCH):
                batch = self._tokenizer(*zip(*pairs[at : at + BATCH], strict=True), padding=True, return_tensors="pt")
                found.append(self._model(**batch).logits.float().softmax(1))
        return {label: torch.cat(found)[:, column].numpy() for label, column in self._model.config.label2id.items()}

    def exhaustive(self, pairs: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
        """The pairs where denying the first word implies the second."""
        chances = self.chances([(DENIED.format(a), SAID.format(b)) for a, b in pairs])["entailment"]
        return [pair for pair, chance in zip(pairs, chances, strict=True) if chance > 0.5]
