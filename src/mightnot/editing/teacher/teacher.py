"""Labels, cues and edits for a corpus's rows, and new rows that differ from them in one factor."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from mightnot.editing.mends.operations import apply_mended
from mightnot.editing.teacher.clauses import Ruling
from mightnot.editing.teacher.cues import DISPUTED, negation_cues, uncertainty_cues
from mightnot.editing.teacher.hedging import add_hedges, remove_hedges
from mightnot.editing.teacher.negation import add_negation, remove_negation
from mightnot.editing.teacher.parsing import Parse, Parser, Token
from mightnot.editing.teacher.wordings import reworded
from mightnot.errors import InputError
from mightnot.schema.factors import NEGATION, UNCERTAINTY, Factor
from mightnot.schema.rows import Cue, Edit, Row

_FACTORS = (NEGATION, UNCERTAINTY)


def add_pairs(
    rows: Sequence[Row], *, seed: int = 0, flipped_share: float = 0.5, parse_cache: Path | None = None
) -> list[Row]:
    """The rows in order, with labels, cues and edits filled in; a flipped row follows its original.

    `parse_cache` is a file that keeps parses, the slow part, for the next call.
    """
    if not 0 <= flipped_share <= 1:
        raise InputError(f"flipped_share is {flipped_share}; give a share between 0 and 1")
    return paired_rows(rows, Parser(parse_cache), seed, flipped_share)


def paired_rows(rows: Sequence[Row], parser: Parser, seed: int, flipped_share: float) -> list[Row]:
    parser.prepare(row.text for row in rows)
    taught = [teach(row, parser.parse(row.text)) for row in rows]
    flips = _choose_flips(taught, parser, seed, round(flipped_share * len(rows)))
    parser.prepare(text for _, text in flips.values())
    paired = []
    for index, row in enumerate(taught):
        twin = _flipped_row(row, *flips[index], parser) if index in flips else None
        paired += [replace(row, group=twin.group), twin] if twin else [row]
    return paired


def teach(row: Row, parse: Parse) -> Row:
    """Labels and cues that the row has already are kept."""
    labels, cues, edits = dict(row.labels), list(row.cues or ()), []
    for factor in _FACTORS:
        found = _find_cues(factor, parse, row)
        is_unlabelled = labels.get(factor.field) is None
        if is_unlabelled:
            labels[factor.field] = bool(found)
        is_set = bool(labels[factor.field])
        if is_set and (row.cues is None or is_unlabelled) and all(cue.factor != factor.name for cue in cues):
            cues += [_cue(factor, token, parse) for token in found]
        rulings = _rulings(factor, is_set, found, parse, row)
        if rulings == [None] and is_set and any(cue.factor == factor.name for cue in cues):
            rulings = ["fixed_cue"]  # marked with a cue that no rule knows
        edits += [edit for n, ruling in enumerate(rulings) if (edit := _edit(factor, n, ruling, parse))]
    # A label whose cue is unknown must not teach that the sentence has none.
    is_marked = all(any(cue.factor == f.name for cue in cues) for f in _FACTORS if labels[f.field])
    marked = tuple(sorted(cues, key=lambda cue: cue.start)) if is_marked or row.cues is not None else None
    return replace(row, labels=labels, cues=marked, edits=tuple(edits))


def _find_cues(factor: Factor, parse: Parse, row: Row) -> list[Token]:
    return negation_cues(parse, _is_formal(row)) if factor is NEGATION else uncertainty_cues(parse)


def _cue(factor: Factor, token: Token, parse: Parse) -> Cue:
    word = parse.words[token.i]
    return Cue(factor.name, word.start, word.end, word.text)


def _rulings(factor: Factor, is_set: bool, cues: list[Token], parse: Parse, row: Row) -> list[Ruling]:
    if not parse.tokens or (not is_set and _has_plain_cue(cues)):
        return []
    if is_set:
        return [remove_negation(parse, cues) if factor is NEGATION else remove_hedges(parse, cues)]
    clinical = _is_clinical(row)
    if factor is NEGATION:
        return [add_negation(parse, clinical)]
    return add_hedges(parse, _is_formal(row), clinical)


def _is_clinical(row: Row) -> bool:
    return row.source in ("negex", "labelled-negex") or "clinical" in f"{row.source} {row.id}"


def _is_formal(row: Row) -> bool:
    return row.source == "bioscope" or _is_clinical(row)


def _has_plain_cue(cues: list[Token]) -> bool:
    return any(cue.form not in DISPUTED for cue in cues)


def _edit(factor: Factor, variant: int, ruling: Ruling, parse: Parse) -> Edit | None:
    if isinstance(ruling, str):
        return Edit(factor.name, variant, refusal=ruling)
    if ruling and apply_mended(parse.text, parse.words, ruling) not in (None, parse.text):
        return Edit(factor.name, variant, dict(sorted(ruling.items())))
    return None


def _choose_flips(rows: list[Row], parser: Parser, seed: int, count: int) -> dict[int, tuple[Factor, str]]:
    """A weighted sample of rows, each with the factor to flip and the flipped text."""
    drawn = []
    for index, row in enumerate(rows):
        # Seeded by text, so that a row's flip, and its cached parse, outlive changes to other rows.
        random = Random(f"{seed} {row.text}")
        if edits := [edit for edit in row.edits if edit.tags]:
            weights = [_rarity(row, edit) for edit in edits]
            priority = random.random() ** (len(row.text) ** 0.5 / sum(weights))
            drawn.append((priority, index, random.choices(edits, weights)[0], random))
    flips = {}
    texts = {row.text for row in rows}
    for _, index, edit, random in sorted(drawn, key=lambda draw: -draw[0])[:count]:
        row = rows[index]
        text = reworded(parser.parse(row.text), edit, _is_formal(row), random)
        if text and text not in texts:
            texts.add(text)
            flips[index] = (NEGATION if edit.factor == NEGATION.name else UNCERTAINTY, text)
    return flips


def _rarity(row: Row, edit: Edit) -> float:
    """Few real sentences are both negated and hedged, so flips towards that state weigh more."""
    own, other = (NEGATION, UNCERTAINTY) if edit.factor == NEGATION.name else (UNCERTAINTY, NEGATION)
    if row.labels[own.field]:
        return 3.0
    return (3.0 if own is NEGATION else 1.0) * (2.5 if row.labels[other.field] else 1.0)


def _flipped_row(row: Row, factor: Factor, text: str, parser: Parser) -> Row | None:
    """None if the rules do not see the flip in the new text."""
    before, after = parser.parse(row.text), parser.parse(text)
    is_set = not row.labels[factor.field]
    if bool(_find_cues(factor, after, row)) != is_set:
        return None
    labels = row.labels | {factor.field: is_set}
    other = UNCERTAINTY if factor is NEGATION else NEGATION
    had, has = (_find_cues(other, parse, row) for parse in (before, after))
    if bool(had) != bool(has):
        if any(cue.form != "can" for cue in had + has):
            return None
        labels[other.field] = bool(has)  # "can" is a cue and "can't" is not
    twin = Row(f"{row.id}~{factor.name}", text, labels, row.source, gold=False, group=row.group or row.id)
    return teach(twin, after)
