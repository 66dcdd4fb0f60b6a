"""The commands rewrite and flip."""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from mightnot.cli import options as shared
from mightnot.cli.groups import Loading, Reading, Writing, with_groups
from mightnot.errors import InputError
from mightnot.tables.records import Record

if TYPE_CHECKING:
    from mightnot.model import Rewrite

Alternatives = Annotated[int, Option(min=0, metavar="N", help="Give up to N other wordings too.")]
Contractions = Annotated[
    bool | None,
    Option("--contractions/--no-contractions", help='Write "isn\'t", or "is not". By default the model chooses.'),
]
MinConfidence = Annotated[
    float | None, Option(min=0, max=1, metavar="P", help="Refuse an edit whose confidence is below P.")
]


@with_groups
def rewrite(
    texts: shared.Texts = None,
    negated: shared.Negated = False,
    affirmed: shared.Affirmed = False,
    uncertain: Annotated[bool, Option("--uncertain", help="Make it uncertain, unless it has any such cue.")] = False,
    certain: Annotated[bool, Option("--certain", help='Remove all uncertainty cues, "can" and "if" too.')] = False,
    hedged: Annotated[bool, Option("--hedged", help="Add a hedge, unless it has a real one.")] = False,
    no_hedged: Annotated[bool, Option("--no-hedged", help="Remove real hedges only.")] = False,
    certainty: Annotated[
        float | None, Option(min=0, max=1, metavar="P", help='Hedge this much: 1 plain, 0.75 "probably", 0.4 "might".')
    ] = None,
    to: shared.To = None,
    at: Annotated[
        str | None, Option(metavar="WORD", help="Change only this verb's claim. Or give its offsets as START:END.")
    ] = None,
    at_column: Annotated[
        str | None, Option(metavar="NAME", help="The column with each row's --at. An empty cell means none.")
    ] = None,
    alternatives: Alternatives = 0,
    contractions: Contractions = None,
    min_confidence: MinConfidence = None,
    segment: shared.Segment = "auto",
    *,
    reading: Reading,
    loading: Loading,
    writing: Writing,
) -> None:
    """Add or remove a negation or a hedge.

    A factor that is not named stays as it is. So does a text that the model refuses; the reason is given.
    """
    from mightnot.cli import rewriting

    wanted = shared.wanted_states(negated, affirmed, uncertain, certain, to)
    hedging = rewriting.wanted_hedging(hedged, no_hedged, certainty)
    if not (wanted or hedging):
        raise InputError(
            "no target state is given; add --negated, --affirmed, --hedged, --no-hedged, --certainty, "
            "--uncertain, --certain or --to"
        )
    if at is not None and at_column is not None:
        raise InputError("got both --at and --at-column; give only one")
    if at is not None and not at.strip():
        raise InputError("--at is empty; give it a verb of the text, or leave it out")
    if at_column is not None and texts and texts != ["-"]:
        raise InputError("--at-column names a column of a file; give the file with --input, or use --at")
    destination = writing.destination(rewriting.DISPLAYS, bool(texts))
    with reading.open(texts) as table:
        aims_of = rewriting.aims_reader(at, at_column, table)
        loaded = loading.load()
        states = shared.factor_states(loaded, wanted)
        rewriting.check_hedging(loaded, hedging, states)
        options: dict[str, Any] = {"contractions": contractions, "min_confidence": min_confidence}
        options |= hedging

        def compute(chunk: list[Record]) -> "list[Rewrite]":
            inputs = [record.texts[0] for record in chunk]
            return loaded.rewrite_to(
                inputs, states, alternatives=alternatives, segment=segment, at=aims_of(chunk), **options
            )

        # Options that this model cannot serve fail here, before anything is written.
        with rewriting.in_flags_words(options | {"at": at, "at_column": at_column}):
            compute([])
        rewriting.fill(destination, table, compute)


@with_groups
def flip(
    texts: shared.Texts = None,
    alternatives: Alternatives = 0,
    contractions: Contractions = None,
    min_confidence: MinConfidence = None,
    segment: shared.Segment = "auto",
    *,
    reading: Reading,
    loading: Loading,
    writing: Writing,
) -> None:
    """Give the opposite of each sentence's main claim.

    A text that the model refuses stays as it is; the reason is given.
    """
    from mightnot.cli import rewriting

    destination = writing.destination(rewriting.DISPLAYS, bool(texts))
    with reading.open(texts) as table:
        loaded = loading.load()
        options: dict[str, Any] = {"contractions": contractions, "min_confidence": min_confidence}

        def compute(chunk: list[Record]) -> "list[Rewrite]":
            inputs = [record.texts[0] for record in chunk]
            return loaded.flip(inputs, alternatives=alternatives, segment=segment, **options)

        with rewriting.in_flags_words(options):
            compute([])
        rewriting.fill(destination, table, compute)
