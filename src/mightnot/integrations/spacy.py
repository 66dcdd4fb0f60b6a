"""The spaCy component `nlp.add_pipe("mightnot")`.

spaCy imports this module whenever it starts, so the model's code loads only when a pipeline adds the component.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any
from uuid import uuid4
from weakref import WeakKeyDictionary, WeakValueDictionary

from mightnot.errors import needs_extra

with needs_extra("spacy", "The spaCy component"):
    from spacy.language import Language
    from spacy.tokens import Doc, Span
    from spacy.util import minibatch

    from mightnot.integrations import spacy_attributes as attributes

if TYPE_CHECKING:
    from mightnot.model import Analysis, Model
    from mightnot.model.passages import SplitText
    from mightnot.text.sentences import Segment

__all__ = ["Component", "make_component"]

# spaCy's getters are global, so a document notes under this name which component is to answer for its spans.
_MAKER = "component"
_BY_ID: "WeakValueDictionary[str, Component]" = WeakValueDictionary()
_NEWEST: dict[str, "Component"] = {}


@Language.factory(
    "mightnot",
    default_config={
        "model": None,
        "device": None,
        "spans_key": "mightnot",
        "prefix": "",
        "segment": "auto",
        "read_as": None,
    },
    assigns=["doc.spans"],
)
def make_component(
    nlp: Language,
    name: str,
    model: str | None,
    device: str | None,
    spans_key: str,
    prefix: str,
    segment: Any = "auto",
    read_as: dict[str, str] | None = None,
) -> "Component":
    from mightnot.model import load

    return Component(load(model, device=device, read_as=read_as), spans_key, prefix, segment)


class Component:
    """Sets the factors and hedging on sentences and the document, the cues as a span group, and the status of spans."""

    def __init__(
        self, model: "Model", spans_key: str = "mightnot", prefix: str = "", segment: "Segment" = "auto"
    ) -> None:
        from mightnot.text.sentences import require_segment

        require_segment(segment)
        self.model, self.spans_key, self.prefix, self.segment = model, spans_key, prefix, segment
        self._id = uuid4().hex
        self._start()

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_splits"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """spaCy keeps extensions for each process, so a pickle does not bring them along."""
        vars(self).update({"segment": "auto", "_id": uuid4().hex} | state)
        self._start()

    def _start(self) -> None:
        own = [name for factor in self.model.factors for name in (factor.name, factor.field)]
        for name in own:
            attributes.register_factor(self.prefix + name)
        of_docs = list(self.model.analysis_specimen.hedging)
        of_spans = [*of_docs, *(attributes.CUE_FIELDS if self.model.recipe.words.labels else ())]
        if self.model.assesses:
            of_spans += attributes.FINDING_FIELDS
            _NEWEST[self.prefix] = self
        for kind, fields in ((Doc, of_docs), (Span, of_spans)):
            for field in (field for field in fields if field not in own):
                attributes.Attribute(self.prefix, field, _assess_on_demand).register(kind)
        self._splits: WeakKeyDictionary[Doc, SplitText] = WeakKeyDictionary()
        _BY_ID.setdefault(self._id, self)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            texts = [doc.text for doc in batch]  # spaCy joins the tokens anew each time
            sentences = [_sentences(doc, self.segment) for doc in batch]
            parts = ([(one.start_char, one.end_char) for one in found] for found in sentences)
            analyses = self.model.analyze_in_parts(zip(texts, parts, strict=True), self.segment)
            for annotated in zip(batch, sentences, analyses, strict=True):
                self._annotate(*annotated)
            if self.model.assesses:
                marked = zip(texts, map(self._marked_spans, batch), strict=True)
                self._assess([(self.model.split_text(text, self.segment), spans) for text, spans in marked if spans])
            yield from batch

    def _annotate(self, doc: Doc, sentences: list[Span], analysis: "Analysis") -> None:
        for target, found in [(doc, analysis), *zip(sentences, analysis.sentences, strict=True)]:
            for name, value in (found.probabilities | found.labels).items():
                target._.set(self.prefix + name, value)
            attributes.store_hedging(target, self.prefix, found.hedging)
        parts = [part for cue in analysis.cues for part in attributes.store_cue(doc, self.prefix, cue)]
        doc.spans[self.spans_key] = sorted(parts, key=lambda part: part.start)
        doc.user_data[attributes.key_of(doc, self.prefix, _MAKER)] = self._id

    def _marked_spans(self, doc: Doc) -> list[Span]:
        return [*doc.ents, *(span for key, group in doc.spans.items() if key != self.spans_key for span in group)]

    def _assess(self, asked: Sequence[tuple["SplitText", Sequence[Span]]]) -> None:
        found = self.model.assess_splits(
            (split, [(span.start_char, span.end_char, None) for span in spans]) for split, spans in asked
        )
        for (_, spans), findings in zip(asked, found, strict=True):
            for span, finding in zip(spans, findings, strict=True):
                attributes.store_finding(span, self.prefix, finding)

    def _assess_one(self, span: Span) -> None:
        """The document is split once, however many of its spans are asked about."""
        if span.doc not in self._splits:
            self._splits[span.doc] = self.model.split_text(span.doc.text, self.segment)
        self._assess([(self._splits[span.doc], [span])])


def _assess_on_demand(prefix: str, span: Span) -> None:
    """By the component that saw the document, or else, as for one from another process's DocBin, by the newest."""
    maker = span.doc.user_data.get(attributes.key_of(span.doc, prefix, _MAKER))
    _BY_ID.get(maker, _NEWEST[prefix])._assess_one(span)


def _sentences(doc: Doc, segment: "Segment") -> list[Span]:
    """The pipeline's own sentences, or ours where no earlier component has marked any."""
    if not doc.has_annotation("SENT_START"):
        from mightnot.text.sentences import split_sentences

        starts = {start for start, _ in split_sentences(doc.text, segment)[1:]}
        for token in doc:
            token.is_sent_start = token.i == 0 or token.idx in starts
    return list(doc.sents)
