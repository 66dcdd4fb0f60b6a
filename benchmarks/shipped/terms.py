"""The status of terms, beside medspaCy's rules."""

import json
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from benchmarks.shipped.bench import MEDSPACY_SCRIPT, Bench, Figure
from benchmarks.shipped.cases import read_cases, term_of
from benchmarks.shipped.words import gold_statuses, precision_recall_f1, statuses
from mightnot.corpus import labelled, scoring
from mightnot.corpus.labelled.markup import digest, marked_row, stored_marks
from mightnot.corpus.sources import amazon, ewt, szeged
from mightnot.corpus.spacing import detokenise
from mightnot.schema.rows import Offsets
from mightnot.schema.word_labels import status_of

FRESH_TERMS = Path(__file__).with_name("fresh-terms.txt")

Term = tuple[str, Offsets]


def _ours(bench: Bench, terms: Sequence[Term]) -> list[str]:
    found = bench.model.assess([text for text, _ in terms], spans=[[span] for _, span in terms])
    return [finding.status for (finding,) in found]


def _medspacy(bench: Bench, terms: Sequence[Term]) -> list[list[bool]] | None:
    """Whether each term is negated, uncertain and hypothetical; None without medspaCy's environment."""
    if not bench.options.medspacy_python:
        return None
    lines = "".join(json.dumps({"text": text, "span": span}) + "\n" for text, span in terms).encode()
    command = [bench.options.medspacy_python, "-I", MEDSPACY_SCRIPT]
    output = subprocess.run(command, input=lines, stdout=subprocess.PIPE, check=True).stdout
    return [json.loads(line)[0] for line in output.splitlines()]


def negex(bench: Bench) -> Iterator[Figure]:
    """The few concepts that run past their sentence are asked about as the whole sentence."""
    if bench.final:
        findings = scoring.negex_scoring_half()
        terms = [(finding.text, finding.place() or (0, len(finding.text))) for finding in findings]
        truth = {at for at, finding in enumerate(findings) if finding.negated}
        ours = precision_recall_f1(truth, {at for at, status in enumerate(_ours(bench, terms)) if status == "absent"})
        rules = _medspacy(bench, terms)
        theirs = rules and precision_recall_f1(truth, {at for at, (negated, *_) in enumerate(rules) if negated})
        for at, measure in enumerate(("Precision", "Recall", "F1")):
            name = f"{measure}, NegEx even reports, a negated concept ({len(truth)} of {len(terms):,})"
            yield Figure(name, ours[at], {"medspaCy": theirs[at]} if theirs else {})


def _accuracy(bench: Bench, name: str, terms: Sequence[Term], labels: Sequence[str]) -> Figure:
    rivals = {'always "present"': np.mean([label == "present" for label in labels])}
    if rules := _medspacy(bench, terms):
        rivals["medspaCy"] = np.mean(np.array([status_of(*flags) for flags in rules]) == labels)
    return Figure(f"Status, {name} ({len(terms)})", np.mean(np.array(_ours(bench, terms)) == labels), rivals)


def status(bench: Bench) -> Iterator[Figure]:
    if rows := bench.mixed_dev(labelled.SOURCE):
        found = statuses(bench.model, rows)
        yield Figure(f"Status, model-labelled dev ({len(found):,})", np.mean([one[2] == one[3] for one in found]))
    if bench.final:
        cases = read_cases("terms")
        yield _accuracy(bench, "terms.tsv", list(map(term_of, cases)), [case["status"] for case in cases])
        fresh = list(_fresh_terms())
        for name, chosen in (
            ("fresh terms", fresh),
            ("those in a sentence with a cue", [one for one in fresh if one[0]]),
        ):
            yield _accuracy(bench, name, [term for _, term, _ in chosen], [label for *_, label in chosen])


def _fresh_terms() -> Iterator[tuple[bool, Term, str]]:
    """Whether the sentence has a cue, the term, and its status."""
    wikipedia = (row.text for row in szeged.read_wikipedia(scoring=True))
    texts = {digest(text): text for text in (*ewt.read_part("dev"), *wikipedia, *map(detokenise, amazon.read_amazon()))}
    for line in FRESH_TERMS.read_text("utf-8").splitlines():
        if not line.startswith("#"):
            sort, _, stored = line.partition(" ")
            key, marks = stored_marks(stored)
            ((span, label),) = gold_statuses(marked_row(texts[key], marks, "fresh")).items()
            yield sort == "cue", (texts[key], span), label
