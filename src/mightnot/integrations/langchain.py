"""A LangChain document compressor that reranks."""

from collections.abc import Sequence
from typing import Any

from pydantic import ConfigDict, Field, PrivateAttr

from mightnot.errors import InputError, needs_extra
from mightnot.model import Model, ModelSource, as_model
from mightnot.tables.merging import Merger
from mightnot.text.sentences import Segment

with needs_extra("langchain", "The LangChain compressor"):
    from langchain_core.callbacks import Callbacks
    from langchain_core.documents import BaseDocumentCompressor, Document

__all__ = ["MightnotReranker"]

_FIELDS = ("score", "relation", "evidence")


class MightnotReranker(BaseDocumentCompressor):
    """Put the documents that agree with the query above those that contradict it, and keep the best `top_n`.

    Otherwise they keep their order, or follow the scores in their metadata under `score_key`, the highest first.
    `model` is a Model, or anything that `mightnot.load` takes.
    """

    model_config = ConfigDict(arbitrary_types_allowed=True, extra="forbid")

    model: ModelSource = Field(default=None, frozen=True)
    top_n: int | None = Field(default=None, ge=1)
    score_key: str | None = None
    segment: Segment = "auto"

    _loaded: Model = PrivateAttr()

    def model_post_init(self, context: Any) -> None:
        self._loaded = as_model(self.model)
        self._loaded.rerank("any", [])  # A model that cannot rerank says so now, and not at the first search.

    def compress_documents(
        self, documents: Sequence[Document], query: str, callbacks: Callbacks = None
    ) -> list[Document]:
        """Copies of the documents, best first, with `score`, `relation` and `evidence` in their metadata."""
        scores = [self._score(at, document) for at, document in enumerate(documents)]
        hits = self._loaded.rerank(query, [one.page_content for one in documents], scores, segment=self.segment)
        keys, ranked = _free_keys(documents), []
        for hit in hits[: self.top_n]:
            document, fields = documents[hit.index], hit.to_dict()
            added = {key: fields[name] for name, key in keys.items()}
            ranked.append(document.model_copy(update={"metadata": document.metadata | added}))
        return ranked

    def _score(self, at: int, document: Document) -> Any:
        if self.score_key is None:
            return 1 / (at + 1)
        if document.metadata.get(self.score_key) is None:
            raise InputError(
                f"document {at} has no {self.score_key!r} in its metadata; "
                "set score_key to a key that all have, or leave it out to keep their order"
            )
        return document.metadata[self.score_key]


def _free_keys(documents: Sequence[Document]) -> dict[str, str]:
    """The metadata key for each field. It is the same in all documents, even if only one has taken the plain name."""
    taken = {key: None for document in documents for key in document.metadata if isinstance(key, str)}
    merger = Merger((), (), overwrite=False, cure="drop or rename those metadata keys to get the plain names")
    return dict(zip(_FIELDS, list(merger.merge(taken, dict.fromkeys(_FIELDS)))[len(taken) :], strict=True))
