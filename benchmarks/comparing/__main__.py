"""`compare` and `rerank`, beside a sentence embedder and a model that was trained on inference.

python -m benchmarks.comparing
"""

import argparse
from collections import defaultdict
from collections.abc import Callable

from benchmarks.comparing import measures
from benchmarks.comparing.search import search
from benchmarks.comparing.systems import Cosine, Inference, Mightnot, System

TUNING = {
    "nevir": measures.paired_accuracy,
    "harm": measures.harm,
    "cases": measures.cases,
    "captions": measures.captions,
    "search": search,
    "speed": measures.speed,
}
SCORING = {"semantoneg": measures.opposites, "sick": measures.contradictions, "stsb": measures.similarity}
MEASURES = TUNING | SCORING


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", help="a model folder; the shipped model by default")
    parser.add_argument("--earlier", help="the folder of an earlier model, to measure beside it")
    parser.add_argument("--split", default="test", choices=["dev", "test"], help="dev skips the scoring-only sets")
    parser.add_argument("--systems", nargs="+", choices=["mightnot", "MiniLM", "NLI"])
    parser.add_argument("--only", nargs="+", choices=MEASURES, default=list(MEASURES))
    options = parser.parse_args()
    makers: dict[str, Callable[[], System]] = {
        "mightnot": lambda: Mightnot(options.model),
        "MiniLM": Cosine,
        "NLI": Inference,
    }
    systems = {name: makers[name]() for name in options.systems or makers}
    systems |= {"Earlier": Mightnot(options.earlier)} if options.earlier else {}
    print(f"| Measure | {' | '.join(systems)} |\n|---|{'---|' * len(systems)}")
    for name in options.only if options.split == "test" else filter(TUNING.__contains__, options.only):
        rows: dict[str, dict[str, str]] = defaultdict(dict)
        for column, system in systems.items():
            for measure, value in MEASURES[name](system, options.split == "dev"):
                rows[measure][column] = value if isinstance(value, str) else f"{value:.3f}"
        for measure, cells in rows.items():
            print(f"| {measure} | {' | '.join(cells.get(column, '') for column in systems)} |", flush=True)


if __name__ == "__main__":
    main()
