"""The spaCy component `nlp.add_pipe("mightnot")`.

spaCy imports this module whenever it starts, so the model's code loads only when a pipeline adds the component.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from mightnot.errors import InputError, needs_extra

with needs_extra("spacy", "The spaCy component"):
    from spacy.language import Language
    from spacy.tokens import Doc, Span
    from spacy.util import minibatch

if TYPE_CHECKING:
    from mightnot.model import Analysis, Model
    from mightnot.schema.factors import Factor
    from mightnot.text.sentences import Segment

__all__ = ["Component", "make_component"]

# What `get_extension` gives for an attribute that only stores values: no default, method, getter or setter.
_PLAIN_EXTENSION = (None, None, None, None)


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
    """Sets each factor's probability and label on the sentences and the document, and the cues as a span group."""

    def __init__(
        self, model: "Model", spans_key: str = "mightnot", prefix: str = "", segment: "Segment" = "auto"
    ) -> None:
        from mightnot.text.sentences import require_segment

        require_segment(segment)
        self.model, self.spans_key, self.prefix, self.segment = model, spans_key, prefix, segment
        self._register_attributes()

    def __setstate__(self, state: dict[str, Any]) -> None:
        """spaCy keeps extensions for each process, so a pickle does not bring them along."""
        vars(self).update({"segment": "auto"} | state)
        self._register_attributes()

    def _register_attributes(self) -> None:
        for factor in self.model.factors:
            _register(self.prefix + factor.name)
            _register(self.prefix + factor.field)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            sentences = [_sentences(doc, self.segment) for doc in batch]
            texts = [sentence.text for found in sentences for sentence in found]
            analyses = iter(self.model.analyze(texts, segment=self.segment))
            for doc, found in zip(batch, sentences, strict=True):
                self._annotate(doc, [(sentence, next(analyses)) for sentence in found])
                yield doc

    def _annotate(self, doc: Doc, analysed: Sequence[tuple[Span, "Analysis"]]) -> None:
        for factor in self.model.factors:
            for sentence, analysis in analysed:
                self._set(sentence, factor, analysis)
            if read := [analysis for _, analysis in analysed if analysis.sentences]:
                self._set(doc, factor, _strongest(read, factor))
        doc.spans[self.spans_key] = [
            doc.char_span(at + cue.start, at + cue.end, label=cue.factor, alignment_mode="expand")
            for sentence, analysis in analysed
            for at in [sentence.start_char]
            for cue in analysis.cues
        ]

    def _set(self, target: Doc | Span, factor: "Factor", analysis: "Analysis") -> None:
        target._.set(self.prefix + factor.name, analysis.probabilities[factor.name])
        target._.set(self.prefix + factor.field, analysis.labels[factor.field])


def _register(name: str) -> None:
    for kind in (Doc, Span):
        if not kind.has_extension(name):
            kind.set_extension(name, default=None)
        elif kind.get_extension(name) != _PLAIN_EXTENSION:
            raise InputError(f'{kind.__name__}._.{name} is taken; add the pipe with config={{"prefix": "mightnot_"}}')


def _sentences(doc: Doc, segment: "Segment") -> list[Span]:
    """The pipeline's own sentences, or ours where no earlier component has marked any."""
    if not doc.has_annotation("SENT_START"):
        from mightnot.text.sentences import split_sentences

        starts = {start for start, _ in split_sentences(doc.text, segment)[1:]}
        for token in doc:
            token.is_sent_start = token.i == 0 or token.idx in starts
    return list(doc.sents)


def _strongest(analyses: Sequence["Analysis"], factor: "Factor") -> "Analysis":
    """As in `Model.analyze`, a text takes a factor from the sentence least likely to be of its first class."""

    def first_class_share(analysis: "Analysis") -> float:
        probability = analysis.probabilities[factor.name]
        return 1 - probability if factor.binary else probability[factor.classes[0]]

    return min(analyses, key=first_class_share)
