import io

from mightnot.cli import display, messages
from mightnot.cli.headline import headline
from mightnot.model import Rewrite
from mightnot.schema.factors import NEGATION, UNCERTAINTY, Factor
from mightnot.tables.records import Record

RECORD = Record("text 1", {}, ())
ANALYSIS = {
    "text": "It might not\x1b[2J work.",
    "negation": 0.987,
    "uncertainty": 0.4,
    "negated": True,
    "uncertain": False,
    "cues": [
        {"factor": "negation", "start": 9, "end": 12, "text": "not", "scope": [], "parts": [[9, 12]]},
        {"factor": "uncertainty", "start": 3, "end": 8, "text": "might", "scope": [], "parts": [[3, 8]]},
    ],
}
WITH_SCOPES = ANALYSIS | {
    "text": "It may be neither red nor big.",
    "cues": [
        {"factor": "uncertainty", "scope": [[7, 29]], "parts": [[3, 6]]},
        {"factor": "negation", "scope": [[18, 21], [26, 29]], "parts": [[10, 17], [22, 25]]},
    ],
    "hedged": True,
    "certainty": 0.5,
}


class Terminal(io.StringIO):
    def isatty(self):
        return True


def shown(stream, analysis=ANALYSIS, factors=(NEGATION, UNCERTAINTY)):
    display.analysis_table(factors, [(RECORD, analysis)], stream)
    return stream.getvalue().splitlines()


def test_cues_are_listed_in_a_pipe():
    assert shown(io.StringIO()) == [
        "negated   uncertain  text",
        r"yes 0.99  no  0.40   It might not\x1b[2J work.  [not, might]",
    ]


def test_cues_are_coloured_in_a_terminal(monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("TERM", "xterm")
    assert shown(Terminal())[1].endswith("It \x1b[33m\x1b[1mmight\x1b[0m \x1b[31m\x1b[1mnot\x1b[0m\\x1b[2J work.")


def test_scopes_parts_and_hedging_in_a_pipe():
    assert shown(io.StringIO(), WITH_SCOPES) == [
        "negated   uncertain  hedged  certainty  text",
        "yes 0.99  no  0.40   yes     0.50       It may be neither red nor big.  "
        "[may → be neither red nor big; neither … nor → red … big]",
    ]


def test_the_narrowest_scope_is_underlined_and_every_part_is_bold(monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("TERM", "xterm")
    line = shown(Terminal(), WITH_SCOPES)[1]
    for code, name in {"33": "<yellow", "31": "<red", "1": " bold>", "4": " line>", "0": "</>"}.items():
        line = line.replace(f"\x1b[{code}m", name)
    assert line.endswith(
        "It <yellow bold>may</> <yellow line>be </><red bold>neither</><yellow line> </><red line>red</>"
        "<yellow line> </><red bold>nor</><yellow line> </><red line>big</>."
    )


def test_a_models_own_factor_named_like_hedging_is_shown_once():
    own = Factor(name="certainty", field="hedged")
    assert shown(io.StringIO(), WITH_SCOPES, [own])[0].split() == ["hedged", "text"]


REWRITES = [
    (RECORD, Rewrite("Hello!", "Hello!", "refused", "it has no verb").to_dict()),
    (RECORD, Rewrite("It does.", "It may.", "changed", None, ["It might."], 0.876).to_dict()),
]


def test_a_terminal_and_the_table_show_the_confidence(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    display.rewrite_text(REWRITES, terminal := Terminal())
    assert terminal.getvalue() == "Hello!\nIt may.  [confidence 0.88]\nIt might.\n"
    display.rewrite_table(REWRITES, table := io.StringIO())
    assert table.getvalue().splitlines() == [
        "status     confidence  rewrite",
        "refused    -           Hello!  [it has no verb]",
        "changed    0.88        It may.",
        "or                     It might.",
    ]


def test_a_refusal_keeps_its_line_and_gives_its_reason_apart(capsys):
    display.rewrite_text(REWRITES, stream := io.StringIO())
    assert stream.getvalue() == "Hello!\nIt may.\nIt might.\n"
    assert capsys.readouterr().err == "text 1 is left as it is: it has no verb\n"


def test_a_long_job_shows_progress(monkeypatch, capsys):
    monkeypatch.setattr(messages, "monotonic", iter([0, 5, 20]).__next__)
    counter = messages.RowCounter()
    for _ in range(2):
        with counter.working_on(2000):
            pass
    assert capsys.readouterr() == ("", "4,000 rows done, 200 a second\n")


def test_the_headline_marks_a_gap_that_passes_the_labels_entropy():
    results = {"recipe": {"name": "r"}, "corpus": {"name": "c"}, "split": "dev", "factors": [{"name": "tense"}]}
    title, _, rows = headline(results | {"paper": {"mig": {"tense": {"signed": 1.5, "exceeds_entropy": True}}}})
    assert rows == [["tense: MIG", "1.500†"]]
    assert "† marks" in title


def test_evidence_is_underlined_or_bracketed_and_overlaps_are_joined(monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("TERM", "xterm")
    evidence = [{"left": [0, 1], "right": [2, 7]}, {"left": [0, 1], "right": [5, 12]}]
    hit = {"index": 3, "text": "🙂 It is\x1b red. Yes", "score": 12.5, "relation": "agrees", "evidence": evidence}
    display.hits_table([(RECORD, hit)], plain := io.StringIO())
    assert plain.getvalue().splitlines() == [
        "score  index  relation     text",
        "12.5   3      agrees       🙂 [It is\\x1b red]. Yes",
    ]
    display.hits_table([(RECORD, hit)], terminal := Terminal())
    assert terminal.getvalue().endswith("🙂 \x1b[32m\x1b[4mIt is\\x1b red\x1b[0m. Yes\n")
