"""The command rerank."""

from typing import Annotated

from typer import Argument, Option

from mightnot.cli import options as shared
from mightnot.cli.groups import Loading, Reading, Writing, with_groups
from mightnot.errors import InputError


@with_groups
def rerank(
    query: Annotated[str, Argument(metavar="QUERY", help="What was searched for, in quotes.")],
    texts: Annotated[list[str] | None, Argument(metavar="TEXT", help="The passages, each in quotes.")] = None,
    score_column: Annotated[
        str | None, Option(metavar="NAME", help="The column with your retriever's scores, the highest for the best.")
    ] = None,
    top: Annotated[int | None, Option(min=1, metavar="N", help="Give only the best N.")] = None,
    segment: shared.Segment = "auto",
    *,
    reading: Reading,
    loading: Loading,
    writing: Writing,
) -> None:
    """Put the passages that agree with a query above those that contradict it.

    Without --score-column, the passages are ranked by their words.
    """
    from mightnot.cli import display
    from mightnot.model.results import HIT_SPECIMEN
    from mightnot.tables.columns import cell_of, require_column
    from mightnot.tables.scores import score_in

    if score_column is not None and texts and texts != ["-"]:
        raise InputError("--score-column names a column of a file; give the file with --input")
    query = _in_utf8(query)
    destination = writing.destination({"table": display.hits_table}, bool(texts))
    with reading.open(texts) as table:
        require_column(score_column, table, "--score-column")
        loaded, records = loading.load(), list(table.records)
        if top and top < len(records) and destination.replaces(table):
            raise InputError(f"writing over {destination.path} would lose rows with --top; give --output another file")
        scores = None
        if score_column is not None:
            scores = [score_in(cell_of(record, score_column), record.place) for record in records]
        hits = loaded.rerank(query, [record.texts[0] for record in records], scores, segment=segment)
        results = ((records[hit.index], hit.to_dict()) for hit in hits[:top])
        destination.put_like(HIT_SPECIMEN.to_dict(), table, results)


def _in_utf8(query: str) -> str:
    """In an ASCII locale an argument's other bytes arrive undecoded, and would match no word of a file."""
    try:
        return query.encode(errors="surrogateescape").decode()
    except UnicodeError:
        raise InputError("the query has a broken character; write it in UTF-8") from None
