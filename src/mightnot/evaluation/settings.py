"""How much work an evaluation does."""

from dataclasses import asdict, dataclass

from mightnot.errors import InputError


@dataclass(frozen=True)
class Sizes:
    """The most rows that each slow measure takes. MI, MIG, F1 and correlations always take all."""

    text_rows: int = 7000
    """Reconstructions of the scored split."""
    other_split_rows: int = 1000
    """Reconstructions and the length regression on each other split; 0 leaves those splits out."""
    flip_rows: int = 1000
    """Flips in each direction."""
    probe_rows: int = 7000
    """Rows of another split that the strict probes are fitted on."""
    perplexity_rows: int = 200
    """Sentences of the scored split that GPT-2 reads, for each protocol; a third as many of each other split."""
    dimension_rows: int = 3000
    """DCI and SAP; 0 leaves them out."""
    tsne_rows: int = 1000
    """Points in the t-SNE plot; 0 leaves it out."""
    bootstrap: int = 500
    """Resamples behind each interval."""

    def __post_init__(self) -> None:
        for name, size in asdict(self).items():
            least = 0 if name in ("other_split_rows", "dimension_rows", "tsne_rows") else 1
            if not isinstance(size, int) or size < least:
                raise InputError(f"{name} is {size!r}; pass a whole number of {least} or more")


QUICK = Sizes(
    text_rows=300,
    other_split_rows=0,
    flip_rows=100,
    probe_rows=1000,
    dimension_rows=0,
    tsne_rows=0,
    bootstrap=50,
)
RESAMPLES, QUICK_RESAMPLES = 30, 3


def settings_record(
    quick: bool, perplexity: bool, examples: bool, resamples: int = RESAMPLES, sizes: Sizes | None = None
) -> dict[str, int]:
    """What was asked of an evaluation, as its results record it."""
    return {
        "resamples": min(resamples, QUICK_RESAMPLES) if quick else resamples,
        "quick": quick,
        "perplexity": perplexity and not quick,
        "examples": examples,
        **asdict(sizes or (QUICK if quick else Sizes())),
    }
