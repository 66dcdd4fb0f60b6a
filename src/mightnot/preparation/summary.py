"""corpus.json as plain tables, with the paper's figures beside ours."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

_PAPER_FEATURES = {
    "negation": "any, but, ca, cannot, did, do, does, dont, either, even, have, i, it, n't, need, never, no, "
    "not, without, wo",
    "uncertainty": "be, can, could, either, i, if, may, maybe, might, must, or, perhaps, probably, seem, "
    "seemed, seems, should, think, would, you",
}
_PAPER_K = 20
_PAPER_SCORES = {
    ("negation", "dev"): ("0.942", "0.877", "0.901"),
    ("negation", "test"): ("0.946", "0.880", "0.909"),
    ("uncertainty", "dev"): ("0.959", "0.953", "0.956"),
    ("uncertainty", "test"): ("0.948", "0.961", "0.954"),
}
_PAPER_STATISTICS_TABLE = {"sfu-amazon": 8, "sfu-yelp": 15}
_PAPER_STATISTICS = {
    ("sfu-amazon", "train"): ("109,889", "12", "22.7%", "17.9%"),
    ("sfu-amazon", "dev"): ("6,631", "12", "19.6%", "15.2%"),
    ("sfu-amazon", "test"): ("6,579", "12", "20.4%", "15.2%"),
    ("sfu-yelp", "train"): ("390,409", "9", "14.5%", "8.8%"),
    ("sfu-yelp", "dev"): ("5,971", "9", "15.5%", "9.1%"),
    ("sfu-yelp", "test"): ("3,118", "9", "12.9%", "10.4%"),
}


class Table(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]


def summary_tables(info: Mapping[str, Any]) -> list[Table]:
    """The paper's Tables 6, 7 and 8 or 15, then what was left out; only those that `info` can fill."""
    if "factors" in info:
        tables = [_sizes(info), _classes(info), _statuses(info), _pairs(info), _weak_labels(info), _counts(info)]
    else:
        tables = [_features(info), _scores(info), _statistics(info), _counts(info)]
    return [table for table in tables if table.rows]


def recipe_factors(info: Mapping[str, Any]) -> list[str]:
    """The corpus's factors as the lines of a recipe; none if the default ones are all that it has."""
    factors = info.get("factors", {})
    if not factors or factors.keys() == _PAPER_FEATURES.keys():
        return []
    lines = []
    for name, factor in factors.items():
        classes = json.dumps(factor["classes"], ensure_ascii=False)
        lines.append(f'    {{ name = "{name}", field = "{factor["field"]}", classes = {classes} }},')
    return ["factors = [", *lines, "]"]


def _sizes(info: Mapping[str, Any]) -> Table:
    rows = [
        [split, f"{figures['rows']:,}", f"{figures['gold']:,}", _shown(figures["median_length"], "g")]
        for split, figures in info["statistics"].items()
    ]
    return Table(f"Statistics of {info['name']}", ["Split", "Rows", "Gold rows", "Median length"], rows)


def _classes(info: Mapping[str, Any]) -> Table:
    rows = []
    for name, factor in info["factors"].items():
        for at, known in enumerate(factor["classes"]):
            spelled = known if isinstance(known, str) else json.dumps(known)
            rows.append([name * (at == 0), spelled, *(f"{counts[at]:,}" for counts in factor["rows"].values())])
    return Table("Rows in each class", ["Factor", "Class", *info["statistics"]], rows)


def _statuses(info: Mapping[str, Any]) -> Table:
    rows = [[name, *(f"{count:,}" for count in counts.values())] for name, counts in info.get("statuses", {}).items()]
    return Table("Terms of each status", ["Status", *info["statistics"]], rows)


def _pairs(info: Mapping[str, Any]) -> Table:
    rows = [[name, *(f"{count:,}" for count in counts.values())] for name, counts in info.get("pairs", {}).items()]
    return Table("Pairs in each direction", ["Direction", *info["statistics"]], rows)


def _weak_labels(info: Mapping[str, Any]) -> Table:
    rows = []
    for name, report in info.get("weak_labels", {}).items():
        scores = [report["scores"].get(split, {}).get("f1") for split in ("dev", "test")]
        rows.append([name, report["by"], f"{report['rows']:,}", *(_shown(f1, ".3f") for f1 in scores)])
    title = "Weak labels, and their labeller's macro F1 on your labels"
    return Table(title, ["Factor", "By", "Rows", "Dev", "Test"], rows)


def _features(info: Mapping[str, Any]) -> Table:
    rows = []
    for factor, report in info.get("labeller", {}).items():
        rows.append([factor, "ours", str(report["k"]), ", ".join(report["features"])])
        if factor in _PAPER_FEATURES:
            rows.append([factor, "paper", str(_PAPER_K), _PAPER_FEATURES[factor]])
    return Table("Weak labeller's features (paper's Table 6)", ["Factor", "Whose", "K", "Words"], rows)


def _scores(info: Mapping[str, Any]) -> Table:
    rows = []
    for factor, report in info.get("labeller", {}).items():
        for split, scores in report["scores"].items():
            ours = [f"{scores[measure]:.3f}" for measure in ("precision", "recall", "f1")]
            rows.append([factor, split, *_beside(ours, _PAPER_SCORES.get((factor, split)))])
    title = "Weak labeller's macro scores on SFU (paper's Table 7 in brackets)"
    return Table(title, ["Factor", "Split", "Precision", "Recall", "F1"], rows)


def _statistics(info: Mapping[str, Any]) -> Table:
    name = info.get("name", "corpus")
    rows = []
    for split, figures in info.get("statistics", {}).items():
        ours = [
            _shown(figures["rows"], ","),
            _shown(figures["median_length"], "g"),
            _shown(figures["negated"], ".1%"),
            _shown(figures["uncertain"], ".1%"),
        ]
        rows.append([split, *_beside(ours, _PAPER_STATISTICS.get((name, split))), f"{figures['gold']:,}"])
    title = f"Statistics of {name}"
    if name in _PAPER_STATISTICS_TABLE:
        title += f" (paper's Table {_PAPER_STATISTICS_TABLE[name]} in brackets)"
    return Table(title, ["Split", "Rows", "Median length", "Negated", "Uncertain", "Gold rows"], rows)


def _counts(info: Mapping[str, Any]) -> Table:
    rows = []
    for source, counts in info.get("counts", {}).items():
        left_out = ", ".join(
            f"{count:,} {reason.replace('_', ' ')}"
            for reason, count in counts.items()
            if count and reason not in ("read", "kept")
        )
        rows.append([source, f"{counts.get('read', 0):,}", f"{counts.get('kept', 0):,}", left_out or "none"])
    return Table("Rows read and left out", ["Source", "Read", "Kept", "Left out"], rows)


def _beside(ours: list[str], paper: tuple[str, ...] | None) -> list[str]:
    return ours if paper is None else [f"{a} ({b})" for a, b in zip(ours, paper, strict=True)]


def _shown(value: float | None, style: str) -> str:
    return "–" if value is None else format(value, style)
