"""Rows of text and rewrite as sentences with lessons for the rewriter."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from mightnot.editing.aligner import align
from mightnot.editing.differences import Wording, differences
from mightnot.editing.general_edits import LITERAL
from mightnot.errors import InputError
from mightnot.model.aims import find_aim
from mightnot.model.records import Analysis
from mightnot.preparation.own.distinct import PRECEDENCE, STRAIGHTEN, fault_of
from mightnot.preparation.own.entries import Entry, Ledger
from mightnot.preparation.own.labellers import CHUNK_ROWS, Progress
from mightnot.preparation.own.pair_files import DIRECTIONS, REFUSED, pair_cells
from mightnot.preparation.own.pair_moves import aimed_word, as_asked, moves_read
from mightnot.schema.moves import Lesson, Move
from mightnot.schema.rows import Row
from mightnot.tables.records import warn
from mightnot.text.reading import as_read, read_words
from mightnot.text.sentences import split_sentences

if TYPE_CHECKING:
    from mightnot.model import Model

# Each new wording is one tag, so a longer or a more scattered one would be learned by heart and serve no other text.
MOST_PLACES, MOST_WRITTEN_WORDS = 4, 10
REFUSAL = "no_wording"
_CURES = {
    "without_rewrite": f"has no rewrite; fill it in, or write {REFUSED}",
    "without_direction": "is a refusal with no direction; give one in a column direction",
    "same_text": f"changes nothing but spacing or contractions; to teach a refusal, write {REFUSED}",
    "sentences_do_not_pair": "has sentences that do not pair up; give each its own row",
    "at_not_found": "has an at that is not in its text exactly once; give words that are",
    "no_factor_differs": "reads as neither negation nor a hedge added or removed; give its direction, or an at",
    "both_factors_differ": "changes both negation and uncertainty; make it two pairs, or give its direction",
    "edit_too_large": "is no small edit; change only the words that negate or hedge",
}


def pair_entries(entries: Sequence[Entry], model: "Model", ledger: Ledger, progress: Progress) -> list[Entry]:
    """An entry for each changed sentence that can be learned from."""
    sentences = [sentence for entry in entries for sentence in _sentences(entry)]
    for entry in sentences:
        ledger.enter(entry)
        entry.fault = fault_of(entry)
    open_, unread = [entry for entry in sentences if not (entry.fault or entry.lessons)], []
    for start in range(0, len(open_), CHUNK_ROWS):
        with progress(len(chunk := open_[start : start + CHUNK_ROWS])):
            texts = [entry.text for entry in chunk] + [_target(entry) or entry.text for entry in chunk]
            read = model.analyze(texts, segment="none")
            for entry, before, after in zip(chunk, read, read[len(chunk) :], strict=False):
                unread += [] if _teach(entry, before, after, model) else [entry]
    for entry in sentences:
        if entry.fault:
            ledger.leave_out(entry, entry.fault)
    _warn(sentences, unread)
    return _distinct([entry for entry in sentences if not entry.fault], ledger)


def pair_statistics(splits: Mapping[str, Sequence[Row]]) -> dict[str, dict[str, int]]:
    """For each direction, and for its refusals, the pairs in each split."""
    names = {(move.factor, move.adds): name for name, move in DIRECTIONS.items()}

    def kind(lesson: Lesson) -> str:
        name = names.get((lesson.move.factor, lesson.move.adds), lesson.move.factor)
        return f"{name}, refused" if lesson.refusal else name

    counts = {split: Counter(kind(row.lessons[0]) for row in rows) for split, rows in splits.items()}
    return {name: {split: own[name] for split, own in counts.items()} for name in sorted(set().union(*counts.values()))}


def _sentences(entry: Entry) -> Iterator[Entry]:
    """A row that cannot be cut into pairs of sentences comes back whole, with its fault."""
    if entry.lessons:
        yield entry
        return
    cells = pair_cells(entry)
    entry = replace(entry, pair={name: cell for name, cell in vars(cells).items() if cell})
    has_direction = cells.move(entry.place) is not None
    old, new = _as_read(entry.text), _as_read(cells.rewrite)
    if not old or not new:
        yield replace(entry, fault="without_rewrite" if old else "empty")
        return
    if cells.is_refusal:
        changed = [(text, REFUSED) for text in old]
        fault = None if has_direction else "without_direction"
    else:
        changed = [(a, b) for a, b in zip(old, new, strict=False) if not Wording(a).reads_as(Wording(b))]
        fault = "sentences_do_not_pair" if len(old) != len(new) else None if changed else "same_text"
    aimed = [pair for pair in changed if _holds(pair[0], cells.at)] if cells.at else changed
    if cells.at and not (len(aimed) == 1 and (cells.is_refusal or aimed == changed)):
        fault = fault or "at_not_found"
    if cells.is_refusal and len(aimed) > 1:
        fault = fault or "sentences_do_not_pair"
    if fault:
        yield replace(entry, fault=fault)
        return
    for number, (text, rewrite) in enumerate(aimed, 1):
        identifier = f"{entry.id}-{number}" if len(aimed) > 1 else entry.id
        yield replace(entry, id=identifier, text=text, pair=entry.pair | {"rewrite": rewrite})


def _as_read(text: str) -> list[str]:
    """A word processor may have curled the quotes of one side only."""
    return [as_read(read_words(text[start:end])).translate(STRAIGHTEN) for start, end in split_sentences(text)]


def _holds(text: str, at: str) -> bool:
    try:
        return find_aim(text, at) is not None
    except InputError:
        return False


def _target(entry: Entry) -> str | None:
    return None if entry.pair["rewrite"] == REFUSED else entry.pair["rewrite"]


def _teach(entry: Entry, before: Analysis, after: Analysis, model: "Model") -> bool:
    """Give the entry its lessons or its fault. False if it has a direction that the model does not read in it."""
    cells, target = pair_cells(entry), _target(entry)
    aim = find_aim(entry.text, cells.at or None)
    read = list(moves_read(before, after, aim is not None))
    tags = _small_edit(entry.text, target) if target else None
    if target and not tags:
        entry.fault = "edit_too_large"
    elif move := cells.move(entry.place) or (read[0] if len(read) == 1 else None):
        moves = as_asked(replace(move, at=aim and aimed_word(model, entry.text, aim)), before, after)
        entry.lessons = tuple(
            Lesson(one, tags, good=(target,)) if target else Lesson(one, refusal=REFUSAL) for one in moves
        )
        return not target or move in read
    else:
        entry.fault = "both_factors_differ" if read else "no_factor_differs"
    return True


def _small_edit(text: str, target: str) -> dict[int, str] | None:
    changes = differences(Wording(text).forms, Wording(target).forms)
    if len(changes) > MOST_PLACES or sum(len(change.new) for change in changes) > MOST_WRITTEN_WORDS:
        return None
    tags = align(text, target)
    return None if not tags or any(tag.startswith(LITERAL) for tag in tags.values()) else tags


def _distinct(entries: Sequence[Entry], ledger: Ledger) -> list[Entry]:
    """A text may have several rewrites for one move, but not both a rewrite and a refusal."""
    answers: dict[tuple[str, Move], list[Entry]] = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: PRECEDENCE[entry.split]):
        answers[entry.text.casefold(), replace(entry.lessons[0].move, graded=False)].append(entry)
    kept = []
    for own in answers.values():
        first: dict[tuple[str, ...], Entry] = {}
        for entry in own:
            rival = next((one for one in own if bool(one.lessons[0].good) != bool(entry.lessons[0].good)), None)
            twin = first.setdefault(tuple(map(str.casefold, entry.lessons[0].good)), entry)
            if rival or twin is not entry:
                ledger.leave_out(entry, "conflicting" if rival else "duplicate", rival or twin)
            else:
                kept.append(entry)
    return kept


def _warn(entries: Sequence[Entry], unread: Sequence[Entry]) -> None:
    for fault, cure in _CURES.items():
        if lost := [entry for entry in entries if entry.fault == fault]:
            warn(f"{len(lost):,} pair(s) are left out like {lost[0].place}, which {cure}")
    if unread:
        warn(
            f"in {len(unread):,} pair(s) like {unread[0].place} the model does not read the change, so rewrite will "
            "refuse to make it; first fine-tune on labelled sentences with that wording, and start from that model"
        )
