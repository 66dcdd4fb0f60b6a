"""The records of `assess`: one for each mention, beside the other columns of its row."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from mightnot.cli.display import words_at
from mightnot.cli.messages import say
from mightnot.cli.streams import Destination, Results, in_record_chunks
from mightnot.errors import InputError
from mightnot.model import Finding, Model
from mightnot.tables.columns import cell_of, find_column, require_column
from mightnot.tables.merging import Merger
from mightnot.tables.records import Fields, Record, Table
from mightnot.tables.spans import TaggedSpan, spans_in
from mightnot.text.sentences import Segment

CONTEXT_CHARACTERS = 50
_FIELDS = (
    "row",
    "term",
    "mention",
    "status",
    "cue_words",
    "context",
    "start",
    "end",
    "negation",
    "uncertainty",
    "cues",
)
_FIRST_WORD = re.compile(r"\S*")


@dataclass(frozen=True)
class Assessor:
    """It looks for `terms`, or else takes the spans in the column `spans`."""

    model: Model
    terms: list[str]
    spans: str | None
    segment: Segment
    keep_text: bool
    keep_unmatched: bool

    def fill(self, destination: Destination, table: Table) -> None:
        self.model.assess_splits([])  # A model that cannot assess says so before anything is written.
        if destination.replaces(table) and not (self.keep_text and self.keep_unmatched):
            raise InputError(
                f"writing over {destination.path} would lose its texts or its rows with no mention; "
                "give --output another file, or add --keep-text --keep-unmatched"
            )
        if destination.replaces(table) and destination.format in destination.displays:
            raise InputError(f"writing over {destination.path} would lose its texts; give --output another file")
        require_column(self.spans or None, table, "--spans")
        merger = Merger((), (), destination.overwrite_columns)

        def header() -> list[str]:
            return list(merger.merge(self._carried(dict.fromkeys(table.columns), table), self._blank(0)))

        destination.put(table, self._results(table), merger, header)

    def _results(self, table: Table) -> Results:
        row = unmatched = 0
        for chunk, found in in_record_chunks(table, self._of_terms if self.spans is None else self._of_spans):
            for record, mentions in zip(chunk, found, strict=True):
                row, unmatched = row + 1, unmatched + (not mentions)
                carried = replace(record, fields=self._carried(record.fields, table))
                for mention in mentions or [{}] * self.keep_unmatched:
                    yield carried, self._blank(row) | mention
        if unmatched and not self.keep_unmatched:
            say(f"{unmatched:,} of {row:,} row(s) have no mention and are left out; add --keep-unmatched to keep them")

    def _blank(self, row: int) -> Fields:
        return dict.fromkeys((*_FIELDS, "span") if self.spans else _FIELDS) | {"row": row}

    def _carried(self, fields: Fields, table: Table) -> Fields:
        """A text repeated for each of its mentions would make the output grow with the square of its length."""
        if self.keep_text:
            return fields
        read = {find_column(name, list(fields)) for name in (*table.text_columns, self.spans) if name}
        return {name: cell for name, cell in fields.items() if name not in read}

    def _of_terms(self, chunk: Sequence[Record]) -> list[list[Fields]]:
        texts = [record.texts[0] for record in chunk]
        found = self.model.assess(texts, self.terms, segment=self.segment)
        return [[_fields(finding, text) for finding in own] for text, own in zip(texts, found, strict=True)]

    def _of_spans(self, chunk: Sequence[Record]) -> list[list[Fields]]:
        tagged = [spans_in(cell_of(record, self.spans or ""), record.texts[0], record.place) for record in chunk]
        found = self.model.assess_splits(
            (self.model.split_text(record.texts[0], self.segment), [span[:3] for span in spans])
            for record, spans in zip(chunk, tagged, strict=True)
        )
        return [list(_of_row(*row)) for row in zip(chunk, tagged, found, strict=True)]


def _of_row(record: Record, spans: list[TaggedSpan], findings: list[Finding | None]) -> Iterator[Fields]:
    for span, finding in zip(spans, findings, strict=True):
        if finding is None:
            raise InputError(f"{record.place}: the span {span[:2]} covers no word; give the offsets of a term")
        yield _fields(finding, record.texts[0]) | {"span": span.given}


def _fields(finding: Finding, text: str) -> Fields:
    fields = finding.to_dict()
    fields["mention"] = fields.pop("text")  # which would pass for the input's text
    cue_words = "; ".join(words_at(text, cue.parts) for cue in finding.cues)
    return fields | {"cue_words": cue_words, "context": _context(text, finding.start, finding.end)}


def _context(text: str, start: int, end: int) -> str:
    """The mention in brackets, between the whole words that are near it, on one line."""
    before, after = text[max(start - CONTEXT_CHARACTERS, 0) : start], text[end : end + CONTEXT_CHARACTERS]
    if start > CONTEXT_CHARACTERS:
        before = "…" + _FIRST_WORD.sub("", before, count=1)
    if end + CONTEXT_CHARACTERS < len(text):
        after = _FIRST_WORD.sub("", after[::-1], count=1)[::-1] + "…"
    return " ".join(f"{before}[{text[start:end]}]{after}".split())
