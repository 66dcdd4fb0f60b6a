"""What is measured: a mightnot model, a sentence embedder's cosine, and a model that was trained on inference."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import torch
import transformers

import mightnot
from mightnot.nn.matmul import has_fast_bfloat16

EMBEDDER, INFERRER = "sentence-transformers/all-MiniLM-L6-v2", "cross-encoder/nli-deberta-v3-xsmall"
BATCH = 32

Pairs = Sequence[tuple[str, str]]


class System:
    """A system that gives no relations or reranks nothing has no figure for those measures."""

    def scores(self, pairs: Pairs) -> np.ndarray:
        raise NotImplementedError

    def similarities(self, pairs: Pairs) -> np.ndarray | None:
        return None

    def relations(self, pairs: Pairs) -> list[Any] | None:
        return None

    def ranking_scores(self, query: str, passages: Sequence[str]) -> np.ndarray:
        return self.scores([(query, passage) for passage in passages])

    def first(self, query: str, passages: Sequence[str], scores: Sequence[float]) -> int | None:
        return None


class Mightnot(System):
    def __init__(self, source: str | None) -> None:
        self.model = mightnot.load(source)

    def _fields(self, pairs: Pairs, name: str) -> list[Any]:
        return [getattr(one, name) for one in self.model.compare(*zip(*pairs, strict=True))]

    def scores(self, pairs: Pairs) -> np.ndarray:
        return np.array(self._fields(pairs, "score"))

    def similarities(self, pairs: Pairs) -> np.ndarray:
        return np.array(self._fields(pairs, "similarity"))

    def relations(self, pairs: Pairs) -> list[Any] | None:
        return self._fields(pairs, "relation") if self.model.relates else None

    def ranking_scores(self, query: str, passages: Sequence[str]) -> np.ndarray:
        if not self.model.relates:
            return super().ranking_scores(query, passages)
        return np.array([hit.score for hit in sorted(self.model.rerank(query, passages), key=lambda hit: hit.index)])

    def first(self, query: str, passages: Sequence[str], scores: Sequence[float]) -> int | None:
        return self.model.rerank(query, passages, scores)[0].index if self.model.relates else None


class _Pretrained(System):
    """Scores are worked out in bfloat16 where that is fast. Speed is timed in float32, as users run these."""

    name: str
    kind: Any
    exact = False

    @cached_property
    def _parts(self) -> tuple[Any, Any]:
        transformers.logging.disable_progress_bar()
        return transformers.AutoTokenizer.from_pretrained(self.name), self.kind.from_pretrained(self.name)

    @torch.inference_mode()
    def _run(self, items: Sequence[tuple[str, ...]], read: Callable[[Any, Any], torch.Tensor]) -> np.ndarray:
        (tokenizer, network), found = self._parts, {}
        distinct = sorted(set(items), key=lambda item: (sum(map(len, item)), item))
        with torch.autocast("cpu", torch.bfloat16, enabled=not self.exact and has_fast_bfloat16(torch.device("cpu"))):
            for at in range(0, len(distinct), BATCH):
                chunk = distinct[at : at + BATCH]
                batch = tokenizer(*zip(*chunk, strict=True), padding=True, truncation=True, return_tensors="pt")
                found |= dict(zip(chunk, read(network(**batch), batch).float().numpy(), strict=True))
        return np.array([found[item] for item in items])


class Cosine(_Pretrained):
    name, kind = EMBEDDER, transformers.AutoModel

    def __init__(self) -> None:
        self._known: dict[str, np.ndarray] = {}

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        def mean(output: Any, batch: Any) -> torch.Tensor:
            return torch.nn.functional.normalize((output[0].float() * batch["attention_mask"][..., None]).sum(1))

        if new := [text for text in texts if text not in self._known]:
            self._known |= dict(zip(new, self._run([(text,) for text in new], mean), strict=True))
        return np.array([self._known[text] for text in texts])

    def scores(self, pairs: Pairs) -> np.ndarray:
        left, right = map(self.embed, zip(*pairs, strict=True))
        return (left * right).sum(1)

    def similarities(self, pairs: Pairs) -> np.ndarray:
        return self.scores(pairs)

    def first(self, query: str, passages: Sequence[str], scores: Sequence[float]) -> int:
        return int(np.argmax(scores))


class Inference(_Pretrained):
    """The right text is the premise."""

    name, kind = INFERRER, transformers.AutoModelForSequenceClassification

    def _chances(self, pairs: Pairs) -> np.ndarray:
        columns = [self._parts[1].config.label2id[label] for label in ("entailment", "contradiction", "neutral")]
        return self._run([(b, a) for a, b in pairs], lambda output, _: output.logits.float().softmax(1))[:, columns]

    def scores(self, pairs: Pairs) -> np.ndarray:
        return self._chances(pairs) @ [1, -1, 0]

    def relations(self, pairs: Pairs) -> list[str]:
        return [("agrees", "contradicts", "unrelated")[at] for at in self._chances(pairs).argmax(1)]
