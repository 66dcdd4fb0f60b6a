"""The files of tests/cases/files, and others of their kinds."""

import json
from pathlib import Path

import pytest

from mightnot.errors import InputError

CASES = Path(__file__).parents[1] / "cases" / "files"
LAMP, SOUP = "The lamp is not bright.", "The soup was lovely."


def case(name):
    return (CASES / name).read_bytes()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("two-line-cell.csv", ["No fracture\nis seen", "There might be a cyst", "The lung is clear"]),
        ("sep-semicolon.csv", ["It is not bad, really.", "It works, I think."]),
        ("sep-comma.csv", ["It is not bad.", "It works well."]),
        ("one-column.csv", ["It is good, but not great", "It is cheap, and might break", "It works"]),
        ("one-record.jsonl", ["It is not bad at all."]),
        ("wrapped-rows.json", [LAMP, "It might work, I think.", SOUP]),
        ("empty-cell.xlsx", [LAMP, "", SOUP]),
    ],
)
def test_the_rows_of_a_case(read_texts, name, expected):
    assert read_texts(name, case(name)) == expected


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("suffix", [".txt", ".md", ""])
@pytest.mark.parametrize(
    "content",
    [
        *(case(name).decode() for name in ("commas.txt", "prose-and-table.md", "opens-with-bracket.txt")),
        "Note, however\nIt does not work, sadly\n",
        "note, this is not new\nit broke, sadly\n",
        '["Laughs"]\nIt is not bad.\n',
        '{"a": 1} is not a set.\nIt works.\n',
        "the lamp is not bright and it broke\nthe soup was lovely but too cold\n",
    ],
)
def test_prose_is_read_line_by_line(read_texts, suffix, content):
    assert read_texts(f"notes{suffix}", content) == list(filter(None, content.splitlines()))


def test_prose_above_a_table_is_not_skipped_as_its_title(read_texts):
    content = "The drug does not work.\n\nid\tcomment\n1\tIt is red\n2\tIt is blue\n"
    with pytest.warns(UserWarning, match="reading every line as text"):
        assert len(read_texts("notes.txt", content)) == 4
    with pytest.raises(InputError, match=r"--input-format text .* or csv"):
        read_texts("notes", content)


def test_wrapped_lines_can_be_read_as_paragraphs(read_texts):
    content = case("wrapped.txt")
    with pytest.warns(UserWarning, match="look wrapped.*--input-format paragraphs"):
        assert len(read_texts("wrapped.txt", content)) == 3
    whole = " ".join(content.decode().split())
    assert read_texts("wrapped.txt", content + b" \n\n" + content, format="paragraphs") == [whole, whole]
    with pytest.raises(InputError, match="line 1 is longer than the limit"):
        read_texts("wrapped.txt", content * 9000, format="paragraphs")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", case("no-header.csv"), "line 1 .*--no-header"),
        ("a.csv", "ann,The lamp is not bright,bad\nbob,The soup was lovely,good\n", "--no-header"),
        ("a.csv", "left,No cyst is seen\nright,There might be one\n", "--no-header"),
        ("a.csv", "note,No cyst is seen.\nlab,There might be one.\n", "--no-header"),
        ("a.csv", "1,Good\n2,It does not work\n", "--no-header"),
        ("a.csv", "1,lab,It is bad.\n2,review,It is good.\n3,lab,It is fine.\n", "line 1 .*--no-header"),
        ("a.csv", case("extra-cell.csv"), "line 2 has a cell outside"),
        ("a.csv", "id,text,remark\n1,It costs us 1,000 dollars,\n2,It works.,\n", "line 2 has a cell outside"),
        ("a.csv", "id,text,,\n1,It is good, but not great,\n", "line 2 has a cell outside"),
        ("a.csv", "id,answer\n1,Well, no\n2,Yes, sure\n3,So, so\n", "line 2 .*quote"),
        ("a.tsv", case("stray-quotes.tsv"), "line 3 has a quote that joins 3 lines"),
        ("a.tsv", 'text\tid\n"It is not\t1\nIt is 12"\t2\n', "line 2 has a quote"),
        ("a.json", json.dumps({"answer": LAMP, "replies": [{"text": SOUP}]}), "one row, or .* in 'replies'"),
        ("a.json", json.dumps({"train": [LAMP], "test": [SOUP]}), "'train', 'test'"),
        ("a.json", json.dumps({"text": dict.fromkeys(range(50_000), LAMP)}), "lines=True"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_two_plausible_readings_stop_the_reader(read, name, content, message):
    with pytest.raises(InputError, match=message):
        read(name, content)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", f"id,kind,finding\n\nA1,note,{LAMP}\nA2,lab,{SOUP}\n"),
        ("a.csv", f"ID,What did you think of it,Score\n1,{LAMP},4\n2,{SOUP},5\n"),
        ("a.csv", f"Name,Reason for return,2024\nann,{LAMP},no\nbob,{SOUP},yes\n"),
        ("a.csv", f"Answer,2024\n{LAMP},1\n{SOUP},2\n"),
        ("a.txt", f"Exported from the shop.\n\nid,text\n1,{LAMP}\n2,{SOUP}\n"),
        ("a.csv", f",0\n0,{LAMP}\n1,{SOUP}\n"),
        ("a.csv", f"text,id\n{LAMP},1,\n{SOUP},2,\n"),
        ("a.txt", f"id, text\n1, {LAMP}\n2, {SOUP}\n"),
        ("a.txt", f"Reviews\nid\ttext\n1\t{LAMP}\n2\t{SOUP}\n"),
        ("a.txt", json.dumps([LAMP, SOUP])),
        ("a.json", json.dumps({"message": "It all went well", "errors": [], "data": [LAMP, SOUP]})),
        ("a.json", json.dumps({"count": 2, "reviews": [{"said": LAMP}, {"said": SOUP}]})),
    ],
)
def test_one_plausible_reading_is_taken(read_texts, name, content):
    assert read_texts(name, content) == [LAMP, SOUP]


def test_a_text_that_is_a_usual_column_name_stays_a_text(read_texts):
    assert read_texts("a.csv", f"Answer\n\n{LAMP}\n\nReview\n\n{SOUP}\n") == [LAMP, "Review", SOUP]


@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "a"])
def test_a_lone_record_is_not_its_list(read_texts, name):
    assert read_texts(name, case("one-record.jsonl")) == ["It is not bad at all."]
    assert read_texts(name, json.dumps({"text": LAMP, "sentences": [{"text": SOUP}]})) == [LAMP]
