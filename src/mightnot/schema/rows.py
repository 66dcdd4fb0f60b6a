"""One statement of a corpus, with its labels, cues, edits, labelled spans, lessons and counterparts."""

from dataclasses import dataclass, field
from typing import Any

from mightnot.schema.moves import Lesson
from mightnot.schema.relations import Counterpart

Label = bool | int | str | None
Offsets = tuple[int, int]
SPLITS = ("train", "dev", "test")


@dataclass(frozen=True)
class Cue:
    """The words that signal a factor: `text` equals the statement's `[start:end]`.

    A model with word labels adds its `kind`, the `scope` that it governs, and its `parts`. A cue such as
    "neither … nor" has several, and `start` and `end` are the first one's.
    """

    factor: str
    start: int
    end: int
    text: str
    kind: str | None = field(default=None, compare=False)
    scope: list[Offsets] = field(default_factory=list, compare=False)
    parts: list[Offsets] = field(default_factory=list, compare=False)

    def __setstate__(self, state: dict[str, Any] | list[Any]) -> None:
        # Pickles of format 1 hold the first four fields as a list.
        self.__dict__.update(vars(Cue(*state)) if isinstance(state, list) else state)

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"scope": list(map(list, self.scope)), "parts": list(map(list, self.parts))}


@dataclass(frozen=True, slots=True)
class Span:
    """The words in `[start:end]` have one of `values` for a word label. Where two overlap, the later one holds.

    `anchor` is the cue that an anchored label is about.
    """

    label: str
    start: int
    end: int
    values: tuple[bool | int | str, ...]
    anchor: Offsets | None = None


@dataclass(frozen=True, slots=True)
class Edit:
    """One way to flip a binary factor of a statement, or the finding that there is none.

    `tags` maps a word's index in `text.words.split_words` to its edit tag; other words are kept.
    `variant` numbers the wordings of one flip, the preferred one first. `refusal` is a reason's key.
    """

    factor: str
    variant: int = 0
    tags: dict[int, str] = field(default_factory=dict)
    refusal: str | None = None


@dataclass(frozen=True, slots=True)
class Row:
    """`labels` is keyed by the corpus field ("negated", "uncertain", …); None is a missing label.

    `cues` is None where nobody marked them. Rows of one `group` differ only in their factors.
    """

    id: str
    text: str
    labels: dict[str, Label]
    source: str
    gold: bool
    cues: tuple[Cue, ...] | None = None
    group: str | None = None
    edits: tuple[Edit, ...] = ()
    spans: tuple[Span, ...] = ()
    lessons: tuple[Lesson, ...] = ()
    counterparts: tuple[Counterpart, ...] = ()
