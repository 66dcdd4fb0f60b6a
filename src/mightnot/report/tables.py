"""Which tables a report has, and what each says of itself."""

from collections.abc import Sequence
from itertools import combinations

from mightnot.report.grid import KeyPath, Table, record_rows, table_of
from mightnot.report.published import PLACES
from mightnot.report.runs import Run
from mightnot.report.settings import settings_table

_SCORES = {"P": "precision", "R": "recall", "F1": "f1"}
_CAVEATS = {
    ("sfu-amazon", "reconstruction"): "The paper's test self-BLEU of 0.07 for two models is at odds with dev's 0.19.",
    ("sfu-amazon", "mig"): "The paper's figures are those that its text reads off the plot.",
    ("sfu-yelp", "mig"): "The paper's figure is the one that its text reads off the plot.",
    ("sfu-yelp", "flips"): "The paper's figures are not shown, as they repeat those for SFU+Amazon.",
}


def factor_names(runs: Sequence[Run]) -> list[str]:
    return list(dict.fromkeys(factor["name"] for run in runs for factor in run.get("factors")))


def in_paper(runs: Sequence[Run], measure: str) -> str:
    """Where the paper has this measure for the runs' corpora, to follow a title."""
    places = dict.fromkeys(PLACES.get(run.get("corpus", "name"), {}).get(measure) for run in runs)
    return f" ({'; '.join(filter(None, places))})" if any(places) else ""


def corpus_table(runs: Sequence[Run]) -> Table | None:
    by_corpus = {str(run.get("corpus", "hashes")): Run(run.get("corpus", "name"), [run.results]) for run in runs}
    corpora = list(by_corpus.values())
    return table_of(
        corpora,
        f"Corpus{in_paper(runs, 'statistics')}",
        "Lengths are in tokens. The last two figures are shares of the rows.",
        ("Split",),
        record_rows(corpora, ("corpus", "statistics"), 1),
        {"Rows": "rows", "Median length": "median_length", "Negated": "negated", "Uncertain": "uncertain"},
    )


def opening_tables(runs: Sequence[Run]) -> list[Table]:
    return [found for found in (settings_table(runs), overview(runs), overview(runs, gold=True)) if found]


def overview(runs: Sequence[Run], gold: bool = False) -> Table | None:
    rows: dict[KeyPath, KeyPath] = {}
    factors = factor_names(runs)
    splits = dict.fromkeys(run.get("split") for run in runs)
    for protocol, f1 in (("paper", ("f1",)), ("strict", ("mlp", "f1"))):
        probe = "F1" if protocol == "paper" else "MLP F1"
        size, mean = ("Correlation", "mean") if protocol == "paper" else ("Absolute correlation ↓", "mean_abs")
        informativeness = (protocol, "informativeness")
        for name in factors:
            rows[protocol, f"{probe} from its own latent ↑", name] = (*informativeness, name, name, *f1)
        for name in factors:
            rows[protocol, f"{probe} from content ↓", name] = (*informativeness, "content", name, *f1)
        for name in factors:
            rows[protocol, "MIG, signed ↑", name] = (protocol, "mig", name, "signed")
        for left, right in combinations(factors, 2):
            rows[protocol, size, f"{left}, {right}"] = (protocol, "correlation", left, right, mean)
        for split in splits:
            rows[protocol, "Self-BLEU ↑", split] = (protocol, "reconstruction", split, "self_bleu")
        for split in splits:
            rows[protocol, "Length R² from content ↓", split] = (protocol, "length", split, "content")
        for (name, direction), path in record_rows(runs, (protocol, "flips"), 2).items():
            rows[protocol, "Flip success ↑", f"{name}: {direction}"] = (*path, "success")
    # Text that has lost its whole meaning has lost its cue too, so success alone can mislead.
    for (name, direction), path in record_rows(runs, ("strict", "flips"), 2).items():
        rows["strict", "Flip success, the rest kept ↑", f"{name}: {direction}"] = (*path, "clean_success")
    for (name, direction), path in record_rows(runs, ("strict", "flips"), 2).items():
        rows["strict", "Flip BLEU against the input ↑", f"{name}: {direction}"] = (*path, "bleu")
    title, caption = "Main figures", _weak_share(runs)
    if gold:
        title, caption = (
            "Main figures on gold rows alone",
            "No weak label is scored here. The paper has no such figures.",
        )
        rows = {labels: (protocol, "gold", *rest) for labels, (protocol, *rest) in rows.items()}
    return table_of(runs, title, caption, ("Protocol", "Measure", "Of"), rows, {"": ""})


def _weak_share(runs: Sequence[Run]) -> str:
    counts = dict.fromkeys((run.get("strict", "weak", "rows"), run.get("strict", "rows")) for run in runs)
    shares = " or ".join(f"{weak:,} of {rows:,}" for weak, rows in counts if weak and rows)
    return f"On all scored rows, of which {shares} have weak labels." if shares else "On all scored rows."


def paper_tables(runs: Sequence[Run]) -> list[Table]:
    def table(title: str, caption: str, measure: str, headings: Sequence[str], columns: dict[str, str]) -> Table | None:
        rows = record_rows(runs, ("paper", measure), len(headings))
        return table_of(
            runs, title + in_paper(runs, measure), caption + _caveat(runs, measure), headings, rows, columns
        )

    tables = [
        table(
            "Informativeness",
            "Means over resamples of the latents. The probe is scored on the rows it "
            "was fitted on. MI is in nats, summed over dimensions, so much of content's is bias.",
            "informativeness",
            ("Latent", "Factor"),
            {"MI": "mi", **_SCORES},
        ),
        table(
            "Mutual information gap",
            "Signed: the factor's own latent less the best other. "
            "Unsigned, as in the paper: the top two latents, whichever they are.",
            "mig",
            ("Factor",),
            {"Signed": "signed", "Unsigned": "unsigned", "Entropy": "entropy"},
        ),
        table(
            "Correlations",
            "Pearson's r between sampled latents: mean and spread over dimensions.",
            "correlation",
            ("Latent", "With"),
            {"Mean": "mean", "SD": "std"},
        ),
        table(
            "Reconstruction",
            "Sampled text; perplexity reads the reconstructions as one document.",
            "reconstruction",
            ("Split",),
            {
                "Self-BLEU": "self_bleu",
                "Perplexity": "perplexity",
                "Unknown": "unknown_share",
                "Rows": "rows",
            },
        ),
        table(
            "Consistency",
            "The model's own heads on the input (first) and its reconstruction (second).",
            "consistency",
            ("Factor", "Pass"),
            _SCORES,
        ),
        table(
            "Controlled generation",
            "The model's own head judges, and content is not checked.",
            "flips",
            ("Factor", "Direction"),
            {"Success": "success", "Rows": "rows"},
        ),
        table(
            "Sentence length",
            "R² of least squares from one sample of a latent to the token count, in sample.",
            "length",
            ("Split",),
            {name: name for name in (*factor_names(runs), "content")},
        ),
    ]
    return [found for found in tables if found]


def strict_tables(runs: Sequence[Run], group: str | None = None) -> list[Table]:
    """The tables for all rows, or for the "gold" or "weak" ones."""
    section = ("strict", group) if group else ("strict",)

    def table(title: str, caption: str, measure: str, headings: Sequence[str], columns: dict[str, str]) -> Table | None:
        rows = record_rows(runs, (*section, measure), len(headings))
        return table_of(runs, title, caption, headings, rows, columns)

    tables = [
        table(
            "Informativeness",
            "MI less its value with shuffled labels. Macro F1 of probes on the posterior mean, "
            "fitted on another split.",
            "informativeness",
            ("Latent", "Factor"),
            {"MI": "mi", "Linear F1": "linear.f1", "MLP F1": "mlp.f1"},
        ),
        table(
            "Mutual information gap",
            "The factor's own latent less the best other, each less its shuffled-label baseline.",
            "mig",
            ("Factor",),
            {"Signed": "signed"},
        ),
        table(
            "Correlations",
            "Absolute Pearson's r between posterior means, over pairs of dimensions.",
            "correlation",
            ("Latent", "With"),
            {"Mean": "mean_abs", "Largest": "max_abs"},
        ),
        table(
            "Reconstruction",
            "Greedy text from the posterior mean. Perplexity reads each sentence alone.",
            "reconstruction",
            ("Split",),
            {
                "Self-BLEU": "self_bleu",
                "Exact": "exact",
                "Perplexity": "perplexity",
                "Inputs' perplexity": "input_perplexity",
                "Rows": "rows",
            },
        ),
        table(
            "Consistency",
            "Macro F1 of the model's heads on the input and on its reconstruction, "
            "and of the judge on the reconstruction.",
            "consistency",
            ("Factor",),
            {"First pass": "first.f1", "Second pass": "second.f1", "Judged": "judged.f1"},
        ),
        table(
            "Controlled generation",
            "The judge decides, on rows whose label it agrees with. A refusal is a miss. "
            "A clean success also keeps the other factors and two thirds of the input's tokens.",
            "flips",
            ("Factor", "Direction"),
            {
                "Success": "success",
                "Clean": "clean_success",
                "Others kept": "others_kept",
                "Tokens kept": "tokens_kept",
                "BLEU": "bleu",
                "Not rewritten": "not_rewritten",
                "Rows": "rows",
            },
        ),
        table(
            "The judge",
            "Logistic regression over words and word pairs, fitted on the train split. Macro F1.",
            "judge",
            ("Factor",),
            {"Gold rows": "gold.f1", "Weak rows": "weak.f1"},
        ),
        table(
            "Sentence length",
            "R² from the posterior mean to the token count, fitted on another split.",
            "length",
            ("Split",),
            {name: name for name in (*factor_names(runs), "content")},
        ),
        _dimensions(runs, section),
    ]
    return [found for found in tables if found]


def _caveat(runs: Sequence[Run], measure: str) -> str:
    corpora = dict.fromkeys(run.get("corpus", "name") for run in runs)
    return "".join(f" {_CAVEATS[corpus, measure]}" for corpus in corpora if (corpus, measure) in _CAVEATS)


def _dimensions(runs: Sequence[Run], section: KeyPath) -> Table | None:
    names = {f"DCI {name}": name for name in ("disentanglement", "completeness", "informativeness")}
    rows: dict[KeyPath, KeyPath] = {
        (label,): (*section, "dimensions", key) for label, key in (names | {"SAP": "sap"}).items()
    }
    caption = "Over single dimensions of the posterior mean. A perfect SAP for two classes is 0.5."
    return table_of(runs, "DCI and SAP", caption, ("Measure",), rows, {"": ""})
