"""The shipped model's figures, beside medspaCy, negate, the weak labeller and a cue list.

python -m benchmarks.shipped --data corpus --medspacy-python medspacy-env/bin/python
"""

import argparse
import sys
from pathlib import Path

import mightnot
from benchmarks.shipped import content, detection, fresh_rewrites, hedges, rewriting, speed, terms
from benchmarks.shipped.bench import Bench
from mightnot.corpus.store import load_corpus

SECTIONS = {
    "detection": detection.detection,
    "negex": terms.negex,
    "status": terms.status,
    "scopes": hedges.scopes,
    "hedged": hedges.hedged,
    "certainty": hedges.certainty,
    "cases": rewriting.cases,
    "pairs": rewriting.pairs,
    "flips": rewriting.flips,
    "quality": fresh_rewrites.quality,
    "grades": fresh_rewrites.grades,
    "mig": content.information_gap,
    "content": content.negation_pairs,
    "similarity": content.similarity,
    "speed": speed.speed,
    "notes": speed.notes,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the corpus folder of sfu-amazon")
    parser.add_argument("--mixed", type=Path, help="the corpus folder of mixed, whose dev rows have word labels")
    parser.add_argument("--model", help="a model folder; the shipped model by default")
    parser.add_argument("--split", default="test", choices=["dev", "test"], help="dev skips the scoring-only sets")
    parser.add_argument("--negate-python", help="an interpreter that has negate 1.1.6 and en_core_web_md")
    parser.add_argument("--medspacy-python", help="an interpreter that has medspacy 1.3.1")
    parser.add_argument("--earlier-python", help="an interpreter that has an earlier mightnot, to time beside this one")
    parser.add_argument("--python", default=sys.executable, help="the interpreter whose mightnot is timed")
    parser.add_argument("--sample", type=Path, help="write the rewrites that have no verdict here, for a reader")
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=list(SECTIONS))
    options = parser.parse_args()
    bench = Bench(mightnot.load(options.model), load_corpus(options.data), options)
    print("| Measure | mightnot | Beside it |\n|---|---|---|")
    for name in options.only:
        for figure in SECTIONS[name](bench):
            print(figure.row(), flush=True)


if __name__ == "__main__":
    main()
