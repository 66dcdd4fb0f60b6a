import csv
import itertools
import json
import random
import subprocess
import sys
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mightnot.cli import run
from mightnot.corpus.records import gold_labels
from mightnot.corpus.sieve import text_key
from mightnot.corpus.store import load_corpus
from mightnot.errors import InputError
from mightnot.labeling.weak import WeakLabeller
from mightnot.preparation import prepare
from mightnot.preparation.own.distinct import distinct_entries
from mightnot.preparation.own.entries import Entry, Ledger
from mightnot.preparation.own.splitting import split_entries

pytestmark = pytest.mark.filterwarnings("ignore:a class of")

NOUNS = ["lid", "pan", "cord", "dial", "tray"]
TRAITS = ["red", "thin", "loose", "warm", "cheap"]
VERBS = {"past": "was", "present": "is", "future": "will be"}
HEADER = ["text", "negated", "uncertain", "tense"]


def statements(owner="The"):
    """300 rows under HEADER."""
    return [
        [f"{owner} {noun} {'probably ' * hedged}{VERBS[tense]} {'not ' * negated}{trait}.", negated, hedged, tense]
        for noun, trait, tense, negated, hedged in itertools.product(NOUNS, TRAITS, VERBS, [False, True], [False, True])
    ]


def write_csv(path, rows, header=HEADER, **dialect):
    with path.open("w", newline="", encoding="utf-8") as stream:
        csv.writer(stream, **dialect).writerows([header, *rows])
    return path


def write_jsonl(path, records):
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def all_rows(folder):
    return list(itertools.chain(*load_corpus(folder).splits.values()))


def left_out(folder):
    return [json.loads(line) for line in (folder / "left_out.jsonl").read_text().splitlines()]


@pytest.fixture
def labelled(tmp_path):
    return write_csv(tmp_path / "labelled.csv", statements())


@pytest.fixture
def more(tmp_path):
    (tmp_path / "more.txt").write_text("".join(row[0] + "\n" for row in statements("My")[:60]))
    return tmp_path / "more.txt"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "corpus"


@pytest.mark.parametrize("labeller", ["model", "naive-bayes"])
def test_people_fill_dev_and_test_and_the_labeller_fills_the_rest(labelled, more, out, labeller):
    info = prepare(labelled, out, unlabelled=more, factors=["tense"], labeller=labeller)
    splits = load_corpus(out).splits
    assert [(len(rows), sum(row.gold for row in rows)) for rows in splits.values()] == [(240, 180), (60, 60), (60, 60)]
    truth = {row[0]: dict(zip(HEADER[1:], row[1:], strict=True)) for row in statements() + statements("My")}
    assert all(row.labels == truth[row.text] for row in all_rows(out))
    assert all(bool(gold_labels(row)) == (row.source == "labelled") for row in all_rows(out))
    assert info["factors"]["tense"]["classes"] == ["future", "past", "present"]
    assert info["factors"]["tense"]["rows"]["test"] == [20, 20, 20]
    assert {name: (report["by"], report["rows"]) for name, report in info["weak_labels"].items()} == {
        "negation": (labeller, 60),
        "uncertainty": (labeller, 60),
        "tense": ("naive-bayes", 60),
    }
    assert WeakLabeller.load(out).predict("It was there.")["tense"] == "past"


def test_a_given_label_is_kept_and_told_from_a_weak_one(tmp_path, out):
    # The first row's label is wrong on purpose: no labeller would give it.
    rows = [
        [text, negated ^ (at == 0), "" if at % 3 == 0 else hedged]
        for at, (text, negated, hedged, _) in enumerate(statements())
    ]
    rows = [[*row, "train" if at == 0 else ""] for at, row in enumerate(rows)]
    prepare(write_csv(tmp_path / "a.csv", rows, [*HEADER[:3], "split"]), out, labeller="naive-bayes")
    splits = load_corpus(out).splits
    first = splits["train"][0]
    assert (first.labels["negated"], first.labels["uncertain"]) == (True, False)
    assert (first.gold, gold_labels(first)) == (False, {"negated": True})
    assert all(row.gold for row in splits["dev"])
    assert Counter(row.labels["uncertain"] for row in splits["dev"])[None] in (19, 20)
    prepare(out, tmp_path / "again", labeller="none")
    again = load_corpus(tmp_path / "again").splits["train"][0]
    assert (again.id, again.gold, again.labels["negated"], again.labels["uncertain"]) == (first.id, True, True, None)


def test_every_row_left_out_is_counted_and_listed(tmp_path, out):
    rows = statements()
    odd = [
        ["", 1, 0],
        ["12 34", 1, 0],
        ["word " * 600, 0, 0],
        [rows[0][0].upper(), 0, ""],
        [rows[1][0], 1, 1],
        ["It isn’t here.", 1, ""],
        ["It isn't\u00a0here.", "", 0],
    ]
    file = write_csv(tmp_path / "a.csv", [row[:3] for row in rows] + odd, HEADER[:3])
    info = prepare(file, out, labeller="none")
    reasons = {"empty": 1, "without_words": 1, "too_long": 1, "duplicate": 2, "conflicting": 2}
    assert info["counts"] == {str(file): {"read": 307, "kept": 300, **reasons}}
    assert Counter(row["reason"] for row in left_out(out)) == reasons
    conflicts = [row["place"] for row in left_out(out) if row["reason"] == "conflicting"]
    assert conflicts == [f"{file} line 3", f"{file} line 306"]
    pooled = next(row for row in all_rows(out) if "here" in row.text)
    assert gold_labels(pooled) == {"negated": True, "uncertain": False}
    prepare(write_csv(file, rows), out, overwrite=True)
    assert not (out / "left_out.jsonl").exists()


@pytest.mark.filterwarnings("ignore:few rows")
@given(st.integers(0, 10**6))
def test_no_text_is_in_two_splits_and_no_row_is_lost(seed):
    rng = random.Random(seed)
    entries = [
        Entry(
            "file",
            "",
            str(at),
            f"{rng.choice(NOUNS)} {rng.choice(TRAITS)} {rng.choice(NOUNS)}{rng.choice(['', '.', ' 7!'])}",
            "user",
            rng.choice([{}, {"negated": True}, {"negated": False}, {"uncertain": True}]),
            {},
            rng.choice([None] * 9 + ["train", "dev", "test"][: seed % 4]),
        )
        for at in range(150)
    ]
    ledger = Ledger()
    splits = split_entries(distinct_entries(entries, ledger), seed, ledger)
    keys = [{text_key(entry.text).strip(" .!") for entry in rows} for rows in splits.values()]
    assert sum(map(len, keys)) == len(set().union(*keys))
    kept = [entry.id for rows in splits.values() for entry in rows]
    assert sorted(kept + [row["id"] for row in ledger.left_out]) == sorted(entry.id for entry in entries)
    assert ledger.counts["file"]["kept"] == len(kept)


def test_only_the_seed_decides_the_split_not_the_order_or_the_spelling(labelled, tmp_path):
    spelled = [[text, "YES" if a else "0", "hedged" if b else "certain", c] for text, a, b, c in statements()]
    messy = write_csv(tmp_path / "b.csv", spelled[::-1], [" Review", "Negated?", "UNCERTAINTY", "tense"], delimiter=";")

    def test_split(file, name, seed):
        prepare(file, tmp_path / name, seed=seed)
        return {row.text: row.labels for row in load_corpus(tmp_path / name).splits["test"]}

    assert test_split(labelled, "a", 0) == test_split(messy, "b", 0) != test_split(labelled, "c", 1)


def test_the_authors_folders_keep_their_splits(tmp_path, out):
    records = [
        {"sentence": text, "polarity": "negative" if a else "positive", "uncertainty": "uncertain" if b else "certain"}
        for text, a, b, _ in statements()
    ]
    for split, part in {"train": records[:101], "dev": records[100:200], "test": records[200:]}.items():
        write_jsonl(tmp_path / "theirs" / f"{split}.jsonl", part)
    prepare(tmp_path / "theirs", out)
    assert [[row.text, *row.labels.values()] for row in all_rows(out)] == [row[:3] for row in statements()]
    assert [len(rows) for rows in load_corpus(out).splits.values()] == [100, 100, 100]
    assert [row["place"] for row in left_out(out)] == [f"{tmp_path / 'theirs' / 'train.jsonl'} line 101"]
    with pytest.raises(InputError, match="its own input"):
        prepare(tmp_path / "theirs", tmp_path / "theirs", overwrite=True)


@pytest.mark.filterwarnings("ignore:few rows")
def test_other_columns_pass_through_and_polarity_alone_is_no_label(tmp_path, out):
    rows = [[f"{at:03}", row[0], row[1], "negative", "007", "A", "web"] for at, row in enumerate(statements())]
    file = write_csv(tmp_path / "a.csv", rows, ["ID", "body", "neg", "polarity", "code", "group", "Source"])
    with pytest.warns(UserWarning, match="no label column"), pytest.raises(InputError, match="no training row"):
        prepare(file, out, labeller="none")
    assert not out.exists()
    prepare(file, out, factors={"negation": "neg"}, labeller="none")
    row = min(all_rows(out), key=lambda row: row.id)
    assert (row.id, row.source, row.group) == ("000", "web", None)
    assert row.labels == {
        "negated": False,
        "uncertain": None,
        "polarity": "negative",
        "code": "007",
        "input_group": "A",
    }


def test_labels_may_begin_late_in_json_and_odd_characters_survive(tmp_path, out):
    records = [{"text": row[0], "note": "é\ud83d"} for row in statements("My")]
    records += [{"text": row[0], "Negated": row[1]} for row in statements()]
    prepare(write_jsonl(tmp_path / "a.jsonl", records), out, labeller="none")
    assert sum(row.gold for row in all_rows(out)) == 300
    assert all_rows(out)[0].labels["note"] == "é?"


@pytest.mark.parametrize(
    ("cells", "classes"),
    [
        (["Yes", "no", "1", "N/A"], [False, True]),
        (["1", "2.0", "10", ""], [1, 2, 10]),
        (["none", "Mild", " mild ", "mild"], ["mild", "none"]),
        (["Past", "past.", "ｎｏｗ", "now"], ["now", "past"]),
        (["01", "1"], ["01", "1"]),
    ],
)
def test_an_own_factor_takes_its_classes_from_its_column(tmp_path, out, cells, classes):
    rows = [[row[0], cell] for row, cell in zip(statements(), itertools.cycle(cells), strict=False)]
    file = write_csv(tmp_path / "a.csv", rows, ["text", "Pain Level"])
    assert prepare(file, out, factors="pain level", labeller="none")["factors"]["pain_level"]["classes"] == classes


def test_text_alone_gives_weak_dev_and_test_with_a_warning(more, out):
    with pytest.warns(UserWarning, match="dev and test hold weak labels"):
        info = prepare(more, out)
    assert [(split["rows"], split["gold"]) for split in info["statistics"].values()] == [(48, 0), (6, 0), (6, 0)]


def test_the_text_column_need_not_be_in_unlabelled_files(tmp_path, more, out):
    file = write_csv(tmp_path / "a.csv", statements(), ["claim", *HEADER[1:]])
    table = write_csv(tmp_path / "b.csv", [["Some other words here.", "Our pan is red."]], ["text", "claim"])
    info = prepare(file, out, unlabelled=[more, table], column="claim", labeller="none")
    assert info["statistics"]["train"]["sources"] == {"a": 180, "b": 1, "more": 60}
    assert load_corpus(out).splits["train"][-1].text == "Our pan is red."


def test_the_same_call_changes_nothing_and_another_is_refused(labelled, out):
    info = prepare(labelled, out)
    inode = (out / "train.jsonl").stat().st_ino
    assert (prepare(labelled, out), (out / "train.jsonl").stat().st_ino) == (info, inode)
    with pytest.raises(InputError, match="other files or options"):
        prepare(labelled, out, factors=["tense"])
    with pytest.raises(InputError, match="other files or options"):
        prepare(write_csv(labelled, statements()[1:]), out)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "nothing to prepare"),
        ("typo.csv", "no such file: typo.csv"),
        (".", "no train.jsonl"),
        ("labelled.csv --factor mood", "no labelled file has the column 'mood'"),
        ("labelled.csv --factor id=tense", "cannot name a factor"),
        ("labelled.csv --factor words=text", "300 distinct value"),
        ("labelled.csv --factor negated=tense", "labelled.csv line 2: 'past' is not a class of negation"),
        ("labelled.csv --factor a=tense --factor a=text", "two columns"),
        ("labelled.csv --labeller bayes", "no labeller 'bayes'"),
        ("sfu-amazon labelled.csv", "is a public corpus"),
        ("empty.csv --factor tense", "no text in empty.csv"),
        ("few.csv", "at least 5 labelled rows"),
    ],
)
def test_bad_input_gets_one_line(labelled, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(labelled.parent)
    write_csv(labelled.with_name("few.csv"), statements()[:4])
    write_csv(labelled.with_name("empty.csv"), [["", 1, 0, "past"]])
    assert run(["prepare", *arguments.split(), "--out", "corpus"]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line


def test_files_are_prepared_without_the_train_extra(labelled, more, out):
    absent = "import sys; sys.modules.update(dict.fromkeys(['sklearn', 'torch', 'pooch', 'scipy', 'pandas']))"
    command = [sys.executable, "-c", f"{absent}; from mightnot.cli import main; main()", "prepare", labelled]
    done = subprocess.run([*command, "--unlabelled", more, "--out", out], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert len(all_rows(out)) == 360
