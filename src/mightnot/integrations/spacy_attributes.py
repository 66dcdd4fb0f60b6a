"""The attributes under `_` that the spaCy component fills.

Values lie in `Doc.user_data` under keys of spaCy's usual form, so pickles, DocBin and `Doc.from_docs` carry them. They
are plain data, with offsets counted from the span that they belong to, since merging documents moves every span.
"""

import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from spacy.tokens import Doc, Span

from mightnot.errors import InputError

if TYPE_CHECKING:
    from mightnot.model import Finding
    from mightnot.schema.rows import Cue, Offsets

# What `get_extension` gives for an attribute that only stores values: no default, method, getter or setter.
_PLAIN_EXTENSION = (None, None, None, None)
_CURE = 'add the pipe with config={"prefix": "mightnot_"}'
CUE_FIELDS, FINDING_FIELDS = ("kind", "scope", "parts"), ("status", "cues")

StoredSpan = tuple[int, int, str]


def key_of(target: Doc | Span, prefix: str, name: str) -> tuple[str, str, int | None, int | None]:
    """Where a value of ours is kept. No attribute has such a name, so nobody else's value is ever replaced."""
    return _key(target, f"mightnot.{prefix}{name}")


def _key(target: Doc | Span, name: str) -> tuple[str, str, int | None, int | None]:
    return ("._.", name, target.start_char, target.end_char) if isinstance(target, Span) else ("._.", name, None, None)


@dataclass(frozen=True)
class Attribute:
    """A getter. A value that a user has set comes before ours, as with any plain attribute.

    `assess` is called, with the prefix, for a span that has no finding yet.
    """

    prefix: str
    field: str
    assess: Callable[[str, Span], None]

    def __call__(self, target: Doc | Span) -> Any:
        stored, own = target.doc.user_data, _key(target, self.prefix + self.field)
        if own in stored:
            return stored[own]
        if self.field in CUE_FIELDS:
            value = stored.get(_cue_key(target, self.prefix), {}).get(self.field)
        elif self.field in FINDING_FIELDS:
            if (key := key_of(target, self.prefix, "finding")) not in stored:
                self.assess(self.prefix, target)
            value = stored[key][self.field]
        else:
            value = stored.get(key_of(target, self.prefix, "hedging"), {}).get(self.field)
        return _spans(target, value) if isinstance(value, list | tuple) else value

    def set(self, target: Doc | Span, value: Any) -> None:
        target.doc.user_data[_key(target, self.prefix + self.field)] = value

    def register(self, kind: type[Doc] | type[Span]) -> None:
        """A pipeline that has its own attribute of this name goes on working."""
        name = self.prefix + self.field
        if not kind.has_extension(name):
            kind.set_extension(name, getter=self, setter=self.set)
        elif not _is_ours(kind, name):
            warnings.warn(f"{kind.__name__}._.{name} is taken, so mightnot leaves it alone; {_CURE}", stacklevel=2)


def _is_ours(kind: type[Doc] | type[Span], name: str) -> bool:
    _, _, getter, _ = kind.get_extension(name)
    return isinstance(getter, Attribute)


def register_factor(name: str) -> None:
    for kind in (Doc, Span):
        if not kind.has_extension(name):
            kind.set_extension(name, default=None)
        elif kind.get_extension(name) != _PLAIN_EXTENSION and not _is_ours(kind, name):
            raise InputError(f"{kind.__name__}._.{name} is taken; {_CURE}")


def store_hedging(target: Doc | Span, prefix: str, hedging: dict[str, Any]) -> None:
    if hedging:
        target.doc.user_data[key_of(target, prefix, "hedging")] = hedging


def store_cue(doc: Doc, prefix: str, cue: "Cue") -> list[Span]:
    """Give the cue's parts as spans. A header's cue keeps its first scope, which is over the whole list."""
    parts = [_span(doc, start, end, cue.factor) for start, end in cue.parts]
    for part in parts if cue.kind or cue.scope else ():
        spans = {"scope": _relative(part, cue.scope, cue.factor), "parts": _relative(part, cue.parts, cue.factor)}
        doc.user_data.setdefault(_cue_key(part, prefix), {"kind": cue.kind, **spans})
    return parts


def store_finding(span: Span, prefix: str, finding: "Finding | None") -> None:
    parts = [part for cue in (finding.cues if finding else ()) for part in store_cue(span.doc, prefix, cue)]
    cues = [one for part in parts for one in _relative(span, [(part.start_char, part.end_char)], part.label_)]
    span.doc.user_data[key_of(span, prefix, "finding")] = {"status": finding.status if finding else None, "cues": cues}


def _cue_key(span: Span, prefix: str) -> tuple[str, str, int | None, int | None]:
    """One word can be a cue of two factors, and spaCy's own keys leave out the label."""
    return key_of(span, prefix, f"cue.{span.label_}")


def _span(doc: Doc, start: int, end: int, label: str) -> Span:
    return doc.char_span(start, end, label=label, alignment_mode="expand")


def _relative(origin: Span, spans: Iterable["Offsets"], label: str) -> list[StoredSpan]:
    return [(start - origin.start_char, end - origin.start_char, label) for start, end in spans]


def _spans(origin: Span, stored: Iterable[StoredSpan]) -> list[Span]:
    """After `Span.as_doc`, some may lie outside the document."""
    doc, at = origin.doc, origin.start_char
    placed = ((at + start, at + end, label) for start, end, label in stored)
    return [_span(doc, start, end, label) for start, end, label in placed if start >= 0 and end <= doc[:].end_char]
