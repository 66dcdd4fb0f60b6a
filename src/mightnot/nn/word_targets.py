"""Rows' labelled spans as tensors."""

from collections.abc import Sequence

import numpy as np

from mightnot.nn.batch import PackedPieces, WordTargets, on_device, pack_anchors, pack_runs
from mightnot.schema.recipe import WordLabel, WordsConfig
from mightnot.schema.rows import Offsets, Row, Span
from mightnot.text.units import Units
from mightnot.text.words import Word


def word_targets(
    config: WordsConfig, rows: Sequence[Row], words: Sequence[Sequence[Word]], pieces: PackedPieces
) -> WordTargets | None:
    """None if no row has one of the recipe's word labels."""
    chosen = [at for at, row in enumerate(rows) if any(span.label in config.labels for span in row.spans)]
    if not chosen:
        return None
    allowed: dict[str, list[np.ndarray]] = {name: [] for name in config.labels}
    anchors = []
    for at in chosen:
        units, spans = Units(words[at]), [span for span in rows[at].spans if span.label in config.labels]
        # A cue's last word is its surest: corpora differ on whether "did" belongs to "did not".
        places = {span.anchor: units.within(*span.anchor)[-1] for span in spans if span.anchor}
        anchors.append(list(places.values()))
        for name, label in config.labels.items():
            about: Sequence[Offsets | None] = list(places) if label.anchored else [None]
            for anchor in about:
                own = [span for span in spans if span.label == name and span.anchor == anchor]
                allowed[name].append(_allowed(label, own, units))
    device, lengths = pieces.ids.device, np.array([len(pieces.units[at]) for at in chosen])
    return WordTargets(
        on_device(np.concatenate([pieces.units[at] for at in chosen]), device),
        on_device(np.repeat(chosen, lengths), device),
        pack_runs(lengths, device),
        pack_anchors(lengths, anchors, device),
        {name: on_device(np.concatenate(parts), device) for name, parts in allowed.items() if parts},
    )


def _allowed(label: WordLabel, spans: list[Span], units: Units) -> np.ndarray:
    allowed = np.ones((units.count, len(label.classes)), dtype=bool)
    for span in spans:
        allowed[units.within(span.start, span.end)] = [one in span.values for one in label.classes]
    return allowed
