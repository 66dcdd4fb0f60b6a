import json

import pytest


def analysis(cli, *arguments):
    return json.loads(cli("analyze", "--format", "jsonl", *arguments).out)


def test_segment(cli):
    assert len(analysis(cli, "--segment", "lines", "It is. It was.\nIt will be.")["sentences"]) == 2
    assert cli("rewrite", "--negated", "--segment", "none", "It is. It isn't.").out == "It is. It isn't.\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("short.csv", "zz,not\n"),
        ("short.csv", "short;long\r\nw/o;without\r\n\r\nzz; not\r\n"),
        ("short.txt", "zz\tnot\nn/v\tnausea, vomiting\n"),
        ("short.txt", "zz, not\nw/o, without\n"),
        ("short.csv", "abbreviation,meaning,note\nzz,not,ours\nw/o,without,\n"),
        ("short.json", '{"zz": "not"}'),
    ],
)
def test_read_as(cli, tmp_path, name, content):
    (tmp_path / name).write_text(content, newline="")
    found = analysis(cli, "--read-as", tmp_path / name, "It is zz short.")
    assert found["negation"] == analysis(cli, "It is not short.")["negation"]
    assert [cue["text"] for cue in found["cues"]] == ["zz"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("short.csv", "zz,not\nyy,\n", "line 2"),
        ("short.csv", "zz,not\nzz,no\n", "line 2"),
        ("short.csv", "zz,not\nn/v,nausea, vomiting\n", "line 2"),
        ("short.csv", "meaning,shorthand\nnot,zz\n", "first column"),
        ("short.csv", "shorthand,meaning\n", "no shorthand"),
        ("short.txt", "zz not\n", "two columns"),
        ("short.json", '["zz"]', "JSON object"),
        ("short.json", '{"zz": 1}', "give words"),
    ],
)
def test_a_bad_shorthand_file_is_refused(cli, tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    assert message in cli("analyze", "--read-as", tmp_path / name, "It is.", status=2).err
