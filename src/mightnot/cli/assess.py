"""The command assess."""

from typing import Annotated

from typer import Option

from mightnot.cli import options as shared
from mightnot.cli.groups import Loading, Reading, Writing, with_groups
from mightnot.errors import InputError
from mightnot.tables.records import warn


@with_groups
def assess(
    texts: shared.Texts = None,
    term: Annotated[
        list[str] | None, Option("--term", metavar="WORDS", help="A term to look for. May be repeated.")
    ] = None,
    terms: Annotated[
        list[str] | None, Option(metavar="FILE", help="A list of terms: one a line, or a table. May be repeated.")
    ] = None,
    terms_column: Annotated[
        str | None, Option(metavar="NAME", help="The column of --terms, by its name or its number.")
    ] = None,
    terms_sheet: Annotated[str | None, Option(metavar="NAME", help="The sheet of --terms.")] = None,
    terms_encoding: Annotated[str | None, Option(metavar="NAME", help="The encoding of --terms.")] = None,
    spans: Annotated[
        str | None, Option(metavar="COLUMN", help="Instead of terms: the input's column with your tagger's spans.")
    ] = None,
    keep_unmatched: Annotated[
        bool, Option("--keep-unmatched", help="Give a row with no mention one record with an empty result.")
    ] = False,
    keep_text: Annotated[bool, Option("--keep-text", help="Repeat the whole text in each of its records.")] = False,
    segment: shared.Segment = "auto",
    *,
    reading: Reading,
    loading: Loading,
    writing: Writing,
) -> None:
    """Say whether terms are present, absent, possible or hypothetical.

    Each mention gets one record, with the cues that decided it.
    """
    from mightnot.cli import display, streams
    from mightnot.cli.findings import Assessor
    from mightnot.cli.terms_file import looks_like_several, read_terms

    if bool(term or terms) == bool(spans):
        raise InputError("assess needs either terms or spans; add --term WORDS or --terms FILE, or else --spans COLUMN")
    if spans and texts and texts != ["-"]:
        raise InputError("--spans names a column of a file; give the file with --input")
    if not terms and (terms_column or terms_sheet or terms_encoding):
        raise InputError("--terms-column, --terms-sheet and --terms-encoding are about a file; name it with --terms")
    if "-" in (terms or ()) and (reading.input == "-" or texts == ["-"] or not (texts or reading.input)):
        raise InputError("the terms and the texts cannot both come from standard input; name a file for one")
    wanted = list(term or ())
    if not all(map(str.strip, wanted)):
        raise InputError("a --term is empty; give it a word, or leave it out")
    for doubtful in wanted:
        if looks_like_several(doubtful):
            warn(f"{doubtful!r} is taken as one term; repeat --term for several")
        elif streams.looks_like_file(doubtful):
            warn(f"{doubtful} is taken as a term; to read a file, write --terms {doubtful}")
    for path in terms or ():
        wanted += read_terms(path, terms_column, terms_sheet, terms_encoding)
    destination = writing.destination({"table": display.findings_table}, bool(texts))
    if destination.path and destination.path.is_file():
        for path in terms or ():
            if path != "-" and destination.path.samefile(path):
                raise InputError(f"writing over {path} would lose its terms; give --output another file")
    with reading.open(texts) as table:
        loaded = loading.load()
        Assessor(loaded, wanted, spans, segment, keep_text, keep_unmatched).fill(destination, table)
