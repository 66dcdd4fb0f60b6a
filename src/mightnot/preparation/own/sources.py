"""Reading users' files and folders into entries."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from mightnot.corpus.lesson_records import lessons_from
from mightnot.corpus.records import RESERVED_FIELDS
from mightnot.corpus.store import split_path
from mightnot.errors import InputError
from mightnot.preparation.own.entries import Entry
from mightnot.preparation.own.labels import BUILT_IN, CellReader, label_columns
from mightnot.preparation.own.pair_files import REWRITE_NAMES
from mightnot.preparation.own.term_files import TermColumns
from mightnot.preparation.own.term_rows import with_term
from mightnot.preparation.own.word_labels import stored_spans
from mightnot.schema.moves import Lesson
from mightnot.schema.rows import SPLITS, Label
from mightnot.tables.columns import find_column
from mightnot.tables.escaping import to_json
from mightnot.tables.reader import STDIN, open_table
from mightnot.tables.records import ReadOptions, Record, Table, warn

_SPLIT_NAMES = {split: split for split in SPLITS} | {"training": "train"}
_SPLIT_NAMES |= dict.fromkeys(("val", "valid", "validation"), "dev")


@dataclass(frozen=True)
class Source:
    """One file. `name` is its rows' source, and `split` theirs if the file is one split of a folder."""

    path: Path
    name: str
    labelled: bool = True
    split: str | None = None


def find_sources(labelled: Sequence[str | Path], unlabelled: Sequence[str | Path]) -> list[Source]:
    sources = []
    for path in map(Path, labelled):
        if not path.is_dir():
            sources.append(Source(path, _name(path)))
            continue
        files = {split: split_path(path, split) for split in SPLITS}
        if not files["train"].is_file():
            raise InputError(f"{path} is a folder with no train.jsonl; name the files in it instead")
        sources += [Source(file, _name(path.resolve()), split=split) for split, file in files.items() if file.exists()]
    return sources + [Source(path, _name(path), labelled=False) for path in map(Path, unlabelled)]


def _name(path: Path) -> str:
    return "stdin" if str(path) == STDIN else Path(path.name.removesuffix(".gz")).stem or "user"


class SourceReader:
    """`named` maps label fields to the columns that the user named for them.

    `without_labels` lists the files that were given as labelled and have other columns, but none of labels.
    """

    def __init__(self, options: ReadOptions, named: Mapping[str, str]) -> None:
        self._options, self._named = options, named
        self._cells = CellReader()
        self._columns: dict[str, None] = {}
        self.without_labels: list[str] = []

    def read(self, source: Source) -> Iterator[Entry]:
        with self._open(source) as table:
            records: Iterable[Record] = table.records
            terms = None
            # Only the rows tell whether these columns hold terms.
            if source.labelled and TermColumns(table.columns).are_named:
                records = list(records)
                terms = self._term_columns(records, table, source)
            yield from self._entries(records, table, source, terms)

    def _term_columns(self, records: list[Record], table: Table, source: Source) -> TermColumns | None:
        columns = dict.fromkeys(column for record in records for column in record.fields)
        terms = TermColumns([column for column in columns if column not in table.text_columns])
        if not terms.hold_terms(records):
            return None
        layout = self._layout(tuple(columns), table, source, None)
        # The columns negation and uncertainty that `assess` writes hold chances, which are no labels.
        with suppress(InputError):
            if [given for record in records if (given := self._given(record, layout))]:
                labels = " and ".join(layout.labels.values())
                warn(f"{source.path} labels whole texts under {labels}, so no term is read; give terms their own file")
                return None
        return terms

    def _entries(
        self, records: Iterable[Record], table: Table, source: Source, terms: TermColumns | None
    ) -> Iterator[Entry]:
        # The rows of a JSON file need not have the same keys, and its labels may begin at any row.
        layouts: dict[tuple[str, ...], _Layout] = {}
        file, prefix = str(source.path), f"{source.name}-{source.split}" if source.split else source.name
        has_word_labels = bool(terms)
        for number, record in enumerate(records, 1):
            if (columns := tuple(record.fields)) not in layouts:
                layouts[columns] = self._layout(columns, table, source, terms)
            layout = layouts[columns]
            entry = Entry(
                file=file,
                place=record.place,
                id=_cell(record, layout.id) or f"{prefix}-{number}",
                text=record.texts[0].strip(),
                source=_cell(record, layout.source) or source.name,
                given=self._given(record, layout),
                others={name: _plain(record.fields[column]) for column, name in layout.others.items()},
                split=source.split or _SPLIT_NAMES.get(_cell(record, layout.split).lower()),
            )
            if source.labelled and (spans := stored_spans(record)):
                entry.spans, entry.weak_spans, has_word_labels = spans, record.fields.get("gold") is False, True
                del entry.others[layout.others["word_labels"]]
            if source.labelled and (lessons := _stored_lessons(record)):
                entry.lessons = lessons
                del entry.others[layout.others["rewrite_lessons"]]
            yield with_term(entry, terms.cells(record)) if terms else entry
        has_labels = has_word_labels or any(layout.labels for layout in layouts.values())
        if source.labelled and len(table.columns) > 1 and not has_labels:
            self.without_labels.append(file)

    def require_named_columns(self) -> None:
        """Call once all is read: each file may have only some of the label columns."""
        for column in self._named.values():
            if find_column(column, list(self._columns)) is None:
                listed = ", ".join(repr(name[:40]) for name in list(self._columns)[:20])
                cure = f"give --factor one of {listed}" if listed else "name the file that has it, or leave it out"
                raise InputError(f"no labelled file has the column {column!r}; {cure}")

    @contextmanager
    def _open(self, source: Source) -> Iterator[Table]:
        options = self._options
        with ExitStack() as stack:
            table = None
            if not source.labelled:
                options = ReadOptions(encoding=options.encoding)
                # The labelled files' text column serves here only if there is one of that name.
                if self._options.columns and source.path.is_file():
                    with suppress(InputError):
                        named = replace(options, columns=self._options.columns)
                        table = stack.enter_context(open_table(source.path, named))
            try:
                table = table or stack.enter_context(open_table(source.path, options))
            except InputError:
                if options.columns or not (source.labelled and (column := _beside_rewrite(source.path, options))):
                    raise
                table = stack.enter_context(open_table(source.path, replace(options, columns=(column,))))
            yield table

    def _layout(self, columns: tuple[str, ...], table: Table, source: Source, terms: TermColumns | None) -> "_Layout":
        rest = [column for column in columns if column != find_column(table.text_columns[0], columns)]
        labels = {}
        if source.labelled:
            self._columns |= dict.fromkeys(columns)
            labels = {} if terms else label_columns([*columns, *table.columns], self._named)
        rest = [column for column in rest if column not in (terms.by_role if terms else labels).values()]
        identifier, origin = find_column("id", rest), find_column("source", rest)
        taken = {*RESERVED_FIELDS, *BUILT_IN, *self._named}
        others = {}
        for column in rest:
            if column not in (identifier, origin):
                name = _plain(column)
                while name in taken or (name != column and name in columns):
                    name = f"input_{name}"
                others[column] = name
        return _Layout(labels, others, identifier, origin, find_column("split", rest) if source.labelled else None)

    def _given(self, record: Record, layout: "_Layout") -> dict[str, Label]:
        fields = record.fields
        # In a corpus that was prepared before, weak labels must not pass for people's.
        trusted = fields.get("gold_labels") if fields.get("gold") is False else layout.labels
        return {
            field: label
            for field, column in layout.labels.items()
            if isinstance(trusted, (list, dict)) and field in trusted
            if (label := self._cells.label(field, fields.get(column), record.place)) is not None
        }


@dataclass(frozen=True)
class _Layout:
    """`labels` maps a field to its column, and `others` a column to its name in the corpus."""

    labels: dict[str, str]
    others: dict[str, str]
    id: str | None
    source: str | None
    split: str | None


def _beside_rewrite(path: Path, options: ReadOptions) -> str | None:
    """Of two columns of prose, the one that is not the rewrite. A pipe cannot be read twice."""
    if not path.is_file():
        return None
    with suppress(InputError), open_table(path, replace(options, text_count=2)) as table:
        others = [column for column in table.text_columns if not find_column(column, REWRITE_NAMES)]
        return others[0] if len(others) == 1 else None
    return None


def _stored_lessons(record: Record) -> tuple[Lesson, ...]:
    """The `rewrite_lessons` of a corpus's row. A field of another shape is the user's own."""
    cell = record.fields.get("rewrite_lessons")
    if not (isinstance(cell, list) and any(isinstance(one, dict) and "factor" in one for one in cell)):
        return ()
    try:
        return lessons_from(cell, record.texts[0])
    except InputError as error:
        raise InputError(f"{record.place}: {error}; mend or remove that row") from None


def _cell(record: Record, column: str | None) -> str:
    cell = None if column is None else record.fields[column]
    return "" if cell is None else str(_plain(cell)).strip()


def _plain(cell: Any) -> Any:
    """A value that JSON in UTF-8 can hold."""
    if cell is None or isinstance(cell, int) or (isinstance(cell, str) and cell.isascii()):
        return cell
    return json.loads(json.dumps(json.loads(to_json(cell)), ensure_ascii=False).encode(errors="replace"))
