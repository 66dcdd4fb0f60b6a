"""A real Ray instance. Its start-up reaches outwards by default, so it runs where there is only loopback."""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

# The namespace of process ids ends every Ray process together with the job.
SHUT_IN = ["unshare", "--map-root-user", "--net", "--pid", "--mount-proc", "--kill-child"]
REVIEWS = ["The lamp works.", None, "The fan doesn't spin. It might be the fuse.", "", "The lid might not close."]
TEXTS = [review or "" for review in REVIEWS]
CLAIM = "The lamp does not work."
ENTITIES = [[{"start": 4, "end": 8}], None, [{"start": 16, "end": 20}], [], []]
VERBS = ["works", None, "16:20", "", None]
FOUND = [[CLAIM, None, "The lamp works."], [CLAIM], None, [], ["The lid closes.", CLAIM]]
SCORES = [[3.0, 2.0, 1.0], [1.0], None, [], None]
ROWS = [
    {"id": f"00{at}", "review": review, "claim": CLAIM, "status": "new", "entities": ENTITIES[at], "verb": VERBS[at]}
    | {"found": FOUND[at], "bm25": SCORES[at]}
    for at, review in enumerate(REVIEWS)
]


@pytest.fixture(scope="module")
def found():
    if not shutil.which("unshare") or subprocess.run([*SHUT_IN, "true"], capture_output=True).returncode:
        pytest.skip("needs Linux namespaces (unshare) to keep Ray off the network")
    # pytest's own folders make too long a path for Ray's sockets.
    with tempfile.TemporaryDirectory() as home:
        Path(home, "rows.json").write_text(json.dumps(ROWS))
        command = [*SHUT_IN, sys.executable, Path(__file__).with_name("ray_job.py"), home]
        done = subprocess.run(command, capture_output=True, text=True, timeout=600)
        assert done.returncode == 0, done.stderr
        return json.loads(Path(home, "found.json").read_text())


def in_order(rows):
    return sorted(rows, key=lambda row: row["id"])


def joined(results):
    """The input rows with one process's results, less the fields that repeat the input."""
    rows = []
    for row, result in zip(ROWS, results, strict=True):
        fields = {name: value for name, value in result.to_dict().items() if name not in ("text", "left", "right")}
        rows.append(row | {f"mightnot_{name}" if name in row else name: value for name, value in fields.items()})
    return rows


def test_the_rows_are_those_of_one_process(found, model):
    assert in_order(found["analyze"]) == joined(model.analyze(TEXTS))
    assert in_order(found["rewrite"]) == joined(model.rewrite(TEXTS, negated=True))
    aims = ["works", None, (16, 20), None, None]
    assert in_order(found["rewrite at"]) == joined(model.rewrite(TEXTS, certainty=0.4, at=aims))
    assert in_order(found["flip"]) == joined(model.flip(TEXTS, contractions=False))
    assert in_order(found["compare"]) == joined(model.compare(TEXTS, CLAIM))
    assert in_order(found["encode"]) == joined(map(model.encode, TEXTS))


def test_each_row_gets_its_findings(found, model):
    def with_findings(assessments):
        return [row | {"findings": [one.to_dict() for one in own]} for row, own in zip(ROWS, assessments, strict=True)]

    rows = in_order(found["assess"])
    assert [[one["text"] for one in row["findings"]] for row in rows] == [["lamp"], [], ["spin", "fuse"], [], []]
    assert rows == with_findings(model.assess(TEXTS, ["lamp", "spin", "fuse"]))
    spans = [[(4, 8)], [], [(16, 20)], [], []]
    assert in_order(found["assess spans"]) == with_findings(model.assess(TEXTS, spans=spans))


def test_each_query_gets_its_hits(found, model):
    def hits(query, passages, scores):
        texts = [text or "" for text in passages or ()]
        return [hit.to_dict() for hit in model.rerank(query, texts, scores)] if query else None

    for job, scores in {"rerank": [None] * len(ROWS), "rerank scores": SCORES}.items():
        rows = in_order(found[job])
        assert rows == [row | {"hits": own} for row, own in zip(ROWS, map(hits, TEXTS, FOUND, scores), strict=True)]
        assert rows[0]["hits"][0]["text"] == "The lamp works."


def test_mistakes_are_reported_before_any_worker_runs(found):
    column, target, terms, aims, aims_column, share, segment = found["errors"]
    assert "segment" in segment
    assert "name an at_column" in aims
    assert "no column 'verbs'" in aims_column
    assert "from 0 to 1" in share
    assert "either terms" in terms
    assert "no column 'text'" in column
    assert "needs a target" in target
