"""From a text and its rewrite to the tags that make the one into the other."""

from collections.abc import Iterator
from typing import NamedTuple

from mightnot.editing.candidates import general_tags, grammatical_candidates
from mightnot.editing.differences import Difference, Wording, differences, spaced_words
from mightnot.editing.general_edits import LITERAL, is_general
from mightnot.editing.tags import apply_tags

# With these, a pair costs at most MAX_GRAMMATICAL_TAGS × BEAM × MAX_CANDIDATES trials on a text of bounded length.
MAX_CHARACTERS = 2000
MAX_WORDS = 200
MAX_CHANGED_WORDS = 30
MAX_GRAMMATICAL_TAGS = 6
MAX_CANDIDATES = 48
BEAM = 4


class _Attempt(NamedTuple):
    tags: dict[int, str]
    edited: Wording
    remaining: list[Difference]

    @property
    def distance(self) -> int:
        """The words still to take out and to put in."""
        return sum(len(old) + len(new) for old, new in self.remaining)


def align(source: str, target: str) -> dict[int, str] | None:
    """Tags, by the index of a word in `split_words(source)`, with which `apply_tags` gives the target.

    Only the spelling of contractions may differ. Grammatical tags are preferred, the fewest first, and general ones
    say the rest. None means that a text is too long or has no words, or that the edit is not small.
    """
    if max(len(source), len(target)) > MAX_CHARACTERS:
        return None
    old, new = Wording(source), Wording(target)
    if not all(0 < len(wording.words) <= MAX_WORDS for wording in (old, new)):
        return None
    untouched = _Attempt({}, old, differences(old.forms, new.forms))
    if untouched.distance > MAX_CHANGED_WORDS:
        return None
    attempts = []
    for attempt in _grammatical_attempts(untouched, new):
        if attempt.edited.reads_as(new):
            return dict(sorted(attempt.tags.items()))
        attempts.append(attempt)
    completed = [tags for attempt in attempts for tags in _completions(old, attempt, new)]
    for tags in [*sorted(completed, key=_generality), _literal_tags(old, new)]:
        edited = apply_tags(source, old.words, tags)
        if edited is not None and Wording(edited).reads_as(new):
            return dict(sorted(tags.items()))
    return None


def _grammatical_attempts(untouched: _Attempt, target: Wording) -> Iterator[_Attempt]:
    """A beam search that adds one tag a round, and so yields the smaller sets first."""
    yield untouched
    source, beam = untouched.edited, [untouched]
    candidates = grammatical_candidates(source, target, untouched.remaining)[:MAX_CANDIDATES]
    seen = {None, source.text}
    for _ in range(MAX_GRAMMATICAL_TAGS):
        closer = []
        for attempt in beam:
            for tags in (attempt.tags | {index: tag} for index, tag in candidates if index not in attempt.tags):
                text = apply_tags(source.text, source.words, tags)
                if text is None or text in seen:
                    continue
                seen.add(text)
                edited = Wording(text)
                extended = _Attempt(tags, edited, differences(edited.forms, target.forms))
                if not extended.remaining:
                    yield extended
                elif extended.distance <= attempt.distance:
                    closer.append(extended)
        beam = sorted(closer, key=lambda attempt: attempt.distance)[:BEAM]
        yield from beam


def _completions(source: Wording, attempt: _Attempt, target: Wording) -> Iterator[dict[int, str]]:
    """The attempt's tags with general ones for what remains, if that lies on words that the attempt left alone."""
    changes = differences(source.forms, attempt.edited.forms)
    gone = {index for old, _ in changes for index in old}
    written = {index for _, new in changes for index in new}
    origins = dict(
        zip(
            (index for index in range(len(attempt.edited.words)) if index not in written),
            (index for index in range(len(source.words)) if index not in gone),
            strict=True,
        )
    )
    # Lower case comes first, since the text's own style is put back and the tag then serves other texts.
    for lower in (True, False):
        wanted = [tag for one in attempt.remaining for tag in general_tags(attempt.edited, target, one, lower)]
        tags = attempt.tags | {origins[index]: tag for index, tag in wanted if index in origins}
        if len(tags) == len(attempt.tags) + len(wanted):
            yield tags


def _generality(tags: dict[int, str]) -> tuple[int, int, int]:
    general = [tag for tag in tags.values() if is_general(tag)]
    return len(general), sum(len(tag.partition(":")[2].split()) for tag in general), len(tags)


def _literal_tags(source: Wording, target: Wording) -> dict[int, str]:
    """The last resort, for a target whose case, spacing or articles the other tags would mend."""
    old, new = spaced_words(source.text, source.words), spaced_words(target.text, target.words)
    pieces = list(old)
    for gone, written in reversed(differences(old, new)):
        words = "".join(new[written.start : written.stop])
        if gone:
            pieces[gone.start : gone.stop] = [words] + [""] * (len(gone) - 1)
        elif gone.start < len(old):
            pieces[gone.start] = words + pieces[gone.start]
        else:
            pieces[-1] += words
    return {index: f"{LITERAL}:{piece}" for index, piece in enumerate(pieces) if piece != old[index]}
