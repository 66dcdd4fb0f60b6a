"""One statement of a corpus, with its labels, cues and edits."""

from dataclasses import dataclass, field

Label = bool | int | str | None
SPLITS = ("train", "dev", "test")


@dataclass(frozen=True, slots=True)
class Cue:
    """The words that signal a factor: `text` equals the statement's `[start:end]`."""

    factor: str
    start: int
    end: int
    text: str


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
