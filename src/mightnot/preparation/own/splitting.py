"""Choosing each entry's split."""

import hashlib
from collections.abc import Sequence

from mightnot.corpus.statuses import gold_statuses
from mightnot.errors import InputError
from mightnot.preparation.own.distinct import PRECEDENCE
from mightnot.preparation.own.entries import Entry, Ledger
from mightnot.schema.rows import SPLITS
from mightnot.tables.records import warn

# Dev and test each take one in so many texts.
LABELLED_STRIDE, UNLABELLED_STRIDE = 5, 10
MOST_HELD_OUT = 2_000
FEWEST_HELD_OUT = 5


def split_entries(entries: Sequence[Entry], seed: int, ledger: Ledger) -> dict[str, list[Entry]]:
    """Dev and test take labelled rows, and unlabelled ones only if those are too few. The user's own splits stand."""
    leaders: dict[str, Entry] = {}
    for entry in entries:
        leader = leaders.setdefault(entry.key, entry)
        if leader is not entry and _rank(entry) < _rank(leader):
            leaders[entry.key] = entry
    chosen = {leader.split for leader in leaders.values()}
    wanting = [split for split in ("dev", "test") if split not in chosen]
    free = [leader for leader in leaders.values() if leader.split is None]
    if not any(leader.is_labelled for leader in free):
        # With only a training split given, that is where dev and test must come from.
        free += [leader for leader in leaders.values() if leader.split == "train"]
    place = _deal([leader for leader in free if leader.is_labelled], wanting, LABELLED_STRIDE, seed)
    if len(place) < FEWEST_HELD_OUT * len(wanting):
        weak = _deal([leader for leader in free if not leader.is_labelled], wanting, UNLABELLED_STRIDE, seed)
        if weak:
            warn(f"few rows are labelled, so {' and '.join(wanting)} hold weak labels; label more to trust a score")
        place |= weak

    splits: dict[str, list[Entry]] = {split: [] for split in SPLITS}
    for entry in entries:
        leader = leaders[entry.key]
        split = place.get(entry.key) or leader.split or "train"
        moved = entry.split not in (None, leader.split)
        if moved or (split != "train" and leader.is_labelled and not entry.is_labelled and entry.split is None):
            ledger.leave_out(entry, "like_a_held_out_row", leader)
        else:
            splits[split].append(entry)
    if empty := [split for split, rows in splits.items() if not rows]:
        raise InputError(
            f"{len(leaders):,} distinct usable text(s) leave none for {' or '.join(empty)}; "
            f"give at least {LABELLED_STRIDE} labelled rows or {UNLABELLED_STRIDE} unlabelled ones"
        )
    return splits


def _rank(entry: Entry) -> tuple[int, int, bool]:
    return PRECEDENCE[entry.split], -len(entry.given), not entry.is_labelled


def _deal(entries: list[Entry], splits: list[str], stride: int, seed: int) -> dict[str, str]:
    """The keys that go to `splits`. Dealing from rows sorted by their labels gives each split every class's share."""
    if not splits:
        return {}

    def order(entry: Entry) -> tuple[str, list[str], bytes]:
        # By the text, so that neither the order of the rows nor that of the files matters.
        draw = hashlib.blake2b(f"{seed} {entry.key}".encode(), digest_size=8).digest()
        statuses = sorted({*gold_statuses(entry.row({})).values()}) if entry.spans else []
        moves = [f"{one.move.factor} {one.move.adds} {one.refusal}" for one in entry.lessons[:1]]
        return repr(sorted(entry.given.items())), [*statuses, *moves], draw

    ordered = sorted(entries, key=order)
    size = min(len(ordered) // stride, MOST_HELD_OUT)
    # From the middle of each hand, so that a class of one row is seldom lost to training.
    return {
        ordered[(2 * hand + 1) * len(ordered) // (2 * size) + offset].key: split
        for hand in range(size)
        for offset, split in enumerate(splits)
    }
