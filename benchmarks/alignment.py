"""How many of the judged rewrites the edit tags can express, and which general tags they need.

    python -m benchmarks.alignment [--sources written ewt]

A general tag is counted over all the pairs, so a share says what a tag list drawn from these pairs covers of them.
"""

import argparse
from collections import Counter
from collections.abc import Iterable, Sequence

from mightnot.corpus.labelled.rewrites import COMPOSED, TEXTS, judged_rewrites
from mightnot.corpus.labelled.rewrites.lines import CORRECTED, DIRECTIONS, GOOD, VERDICTS, JudgedRewrite
from mightnot.editing.aligner import align
from mightnot.editing.general_edits import is_general

MIN_COUNTS = (8, 3, 1)
COMMONEST = 20


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |")
    print()


def model_answer(rewrite: JudgedRewrite) -> str:
    """A composed pair has no output because no model was asked."""
    return "changed" if rewrite.output else "not asked" if rewrite.source == COMPOSED else "refused"


def print_verdicts(rewrites: Sequence[JudgedRewrite]) -> None:
    counts = Counter((one.direction, model_answer(one), one.verdict) for one in rewrites)
    print_table(
        ["Direction", "The model", *(f"`{verdict}`" for verdict in VERDICTS)],
        (
            [f"`{direction}`", answer, *(f"{counts[direction, answer, verdict]:,}" for verdict in VERDICTS)]
            for answer in ("changed", "refused", "not asked")
            for direction in DIRECTIONS
        ),
    )


def general_tags(source: str, target: str) -> list[str] | None:
    tags = align(source, target)
    return None if tags is None else [tag for tag in tags.values() if is_general(tag)]


def shares(pairs: Sequence[list[str] | None], counts: Counter[str]) -> list[str]:
    aligned = [tags for tags in pairs if tags is not None]
    covered = [sum(all(counts[tag] >= least for tag in tags) for tags in aligned) for least in MIN_COUNTS]
    return [f"{count / (len(pairs) or 1):.1%}" for count in (aligned.count([]), *covered)]


def print_alignment(rewrites: Sequence[JudgedRewrite]) -> None:
    needs = [(one, general_tags(one.text, one.target)) for one in rewrites if one.target is not None]
    counts = Counter(tag for _, tags in needs for tag in tags or ())
    rows = []
    for verdict in (GOOD, CORRECTED):
        for name, directions in [*((f"`{one}`", (one,)) for one in DIRECTIONS), ("all", DIRECTIONS)]:
            pairs = [tags for one, tags in needs if one.verdict == verdict and one.direction in directions]
            rows.append([verdict, name, f"{len(pairs):,}", *shares(pairs, counts)])
    sizes = [f"+ {sum(count >= least for count in counts.values())} seen ≥ {least}×" for least in MIN_COUNTS]
    print_table(["Verdict", "Direction", "Pairs", "Grammatical tags", *sizes], rows)
    print_table(["General tag", "Count"], ((f"`{tag}`", count) for tag, count in counts.most_common(COMMONEST)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sources", nargs="+", choices=list(TEXTS))
    rewrites = list(judged_rewrites(parser.parse_args().sources))
    print_verdicts(rewrites)
    print_alignment(rewrites)


if __name__ == "__main__":
    main()
