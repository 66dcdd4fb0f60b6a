"""Scopes, kinds and terms in the playground. Most tests script the model's answers, so retraining cannot move them."""

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from mightnot.model.records import Finding
from mightnot.schema.factors import NEGATION, Factor
from mightnot.schema.rows import Cue
from mightnot.server import create_app
from tests.server.browsing import PHONE, fits_the_screen, lies_in, settle, write

TEXT = (
    "The 🙂🙂 scan may show neither <b>cysts</b> nor stones. The cough resolved. Call if a rash appears.\n"
    "Denies:\n- chest pain\n- nausea"
)
TERMS = "scan, <b>cysts</b>, cough; rash\nnausea, Gout, gout,"


def span(words):
    return TEXT.index(words), TEXT.index(words) + len(words)


def cue(kind, parts, scope):
    factor = "negation" if kind == "negation" else "uncertainty"
    return Cue(factor, *span(parts[0]), parts[0], kind, list(map(span, scope)), list(map(span, parts)))


MAY = cue("epistemic", ["may"], ["show neither <b>cysts</b> nor stones"])
NEITHER = cue("negation", ["neither", "nor"], ["<b>cysts</b>", "stones"])
IF = cue("condition", ["if"], ["a rash appears"])
DENIES = cue("negation", ["Denies"], ["chest pain", "nausea"])
FINDINGS = [
    Finding(term, *span(term), status, negation, uncertainty, cues, term)
    for term, status, negation, uncertainty, cues in [
        ("scan", "present", 0.0, 0.0, []),
        ("<b>cysts</b>", "possible", 0.9, 0.9, [MAY, NEITHER]),
        ("cough", "absent", 1.0, 0.0, [cue("negation", ["resolved"], [])]),
        ("rash", "hypothetical", 0.01, 0.99, [IF]),
        ("nausea", "absent", 1.0, 0.0, [DENIES]),
    ]
]


@pytest.fixture
def scripted(visit, serve, altered, model):
    """Open the page on TEXT. `cues` are what analyze finds in it; other keywords alter the model."""

    def scripted(device=None, cues=(MAY, NEITHER, IF, DENIES), **attributes):
        def analyze(texts, **_):
            found = model.analyze(texts[0])
            grades = [{"hedged": not one.start, "certainty": 1.0 if one.start else 0.4} for one in found.sentences]
            sentences = [replace(one, hedging=own) for one, own in zip(found.sentences, grades, strict=True)]
            return [replace(found, cues=list(cues) if texts == [TEXT] else [], sentences=sentences)]

        def assess(texts, terms, **_):
            return [[one for one in FINDINGS if one.term in terms and texts == [TEXT]]]

        twin = altered(**{"analyze": analyze, "assess": assess, "assesses": True} | attributes)
        page = visit(server=serve(create_app(twin)), **device or {})
        settle(page)
        if twin.assesses:
            page.fill("#terms", TERMS)
        write(page, TEXT)
        return page

    return scripted


def mark(page, words):
    return page.locator(".sentence mark").filter(has_text=re.compile(f"^{words}$"))


def expect_pointed(page, cues, scope):
    expect(page.locator("mark.pointed")).to_have_text(cues)
    assert "".join(page.locator(".in-scope").all_text_contents()) == scope


def test_hovering_shows_every_part_and_scopes_that_nest_or_go_down_a_list(scripted):
    page = scripted()
    for words, parts, scope, note in (
        ("may", ["may"], "show neither <b>cysts</b> nor stones", "may epistemic, a hedge"),
        ("nor", ["neither", "nor"], "<b>cysts</b>stones", "neither … nor negation"),
        ("if", ["if"], "a rash appears", "if condition, no hedge"),
        ("Denies", ["Denies"], "chest painnausea", "Scope: chest pain … nausea"),
    ):
        mark(page, words).hover()
        expect_pointed(page, parts, scope)
        expect(page.locator("#pointed")).to_contain_text(note)
    page.locator("h1").hover()
    expect_pointed(page, [], "")
    expect(page.locator("main b")).to_have_count(0)


def test_tab_goes_through_the_chosen_sentence_only(scripted):
    page = scripted()
    page.locator(".sentence .number").nth(2).click()
    page.keyboard.press("Tab")
    expect_pointed(page, ["if"], "a rash appears")
    page.keyboard.press("Tab")
    expect(page.locator("#pointed")).to_have_text("rash hypothetical, because of “if”")
    page.keyboard.press("Escape")
    expect_pointed(page, [], "")
    page.keyboard.press("Tab")
    expect(page.locator("#terms")).to_be_focused()


def test_a_tap_holds_a_scope_in_view(scripted):
    page = scripted(PHONE)
    assert fits_the_screen(page)
    mark(page, "if").tap()
    settle(page)
    expect_pointed(page, ["if"], "a rash appears")
    expect(page.get_by_role("radio").nth(2)).to_be_checked()
    expect(mark(page, "if")).to_be_in_viewport()
    expect(page.locator("#pointed")).to_be_in_viewport()
    mark(page, "Denies").tap()
    expect(page.locator(".in-scope").last).to_have_text("nausea")
    bottom = "node => Math.floor(node.getBoundingClientRect().bottom)"
    assert page.locator(".in-scope").last.evaluate(bottom) <= page.locator("#sentences").evaluate(bottom)
    page.locator(".sentence .number").nth(1).tap()
    expect_pointed(page, [], "")


def test_sentences_show_hedged_and_certainty(scripted):
    shown = scripted().locator(".firmness")
    expect(shown.nth(0)).to_have_text("certainty 0.40 hedged")
    expect(shown.nth(2)).to_have_text("certainty 1.00")


def test_each_mention_is_in_the_list_the_text_and_the_plane(scripted):
    page = scripted()
    for status, rows in (
        ("present", ["scan"]),
        ("absent", ["cough “resolved”", "nausea “Denies”"]),
        ("possible", ["<b>cysts</b> “may”, “neither … nor”"]),
        ("hypothetical", ["rash “if”"]),
    ):
        expect(page.get_by_role("region", name=status).locator("li")).to_have_text(rows)
        expect(page.locator(f".mention[data-status={status}]")).to_have_text([row.split()[0] for row in rows])
    expect(page.locator("#unmentioned")).to_have_text("Not found: gout")
    regions = ["affirmed, certain", "negated, uncertain", "negated, certain", "affirmed, uncertain", "negated, certain"]
    for point, region in zip(page.locator(".term-point").all(), regions, strict=True):
        assert lies_in(point, page, region)
    expect(page.locator(".term-point text")).to_have_text([one.text for one in FINDINGS])

    page.locator("#findings li", has_text="cysts").hover()
    expect_pointed(page, ["may", "neither", "nor"], "")
    expect(page.locator(".mention.pointed, .term-point.pointed text")).to_have_text(["<b>cysts</b>"] * 2)
    page.locator(".term-point text", has_text="cough").click()
    expect_pointed(page, ["resolved"], "")
    expect(page.locator(".term-point.pointed text")).to_have_text("cough")
    expect(page.get_by_role("radio").nth(1)).to_be_checked()


def test_changing_the_terms_keeps_the_choice_and_their_failure_keeps_the_sentences(scripted):
    page = scripted()
    page.locator(".sentence .number").nth(1).click()
    for terms, mentions, problem in (("rash", 1, ""), (" , ", 0, ""), ("a" * 10_001, 0, "10,001 characters")):
        page.fill("#terms", terms)
        settle(page)
        expect(page.locator(".mention")).to_have_count(mentions)
        assert problem in page.inner_text("#terms-problem") and bool(problem) == page.is_visible("#terms-problem")
        expect(page.get_by_role("radio").nth(1)).to_be_checked()


def test_terms_survive_a_reload_and_an_example(scripted):
    page = scripted()
    page.reload()
    expect(page.locator(".mention")).to_have_count(len(FINDINGS))
    for name in ("Note", "Science"):
        page.get_by_role("button", name=name).click()
    expect(page.locator("#terms")).not_to_have_value(TERMS)
    page.reload()
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#terms")).to_have_value(TERMS)
    expect(page.locator(".mention")).to_have_count(len(FINDINGS))


def test_without_word_labels_a_cue_shows_its_factor(scripted):
    page = scripted(cues=[replace(MAY, kind=None, scope=[])], assesses=False, aims=False, judges=False)
    for absent in ("#terms-card", "#aim", "#grading", ".confidence"):
        expect(page.locator(absent)).to_be_hidden()
    expect(page.locator("#pointed")).to_have_text("")
    mark(page, "may").hover()
    expect(page.locator("#pointed")).to_have_text("may uncertainty cue")
    page.get_by_role("button", name="Note").click()
    expect(page.locator(".sentence").first).to_contain_text("No fever")


def test_other_factors_keep_their_names_and_their_plane(scripted):
    page = scripted(
        cues=[], factors=(NEGATION, Factor(name="certainty", field="hedged")), assess=lambda *_, **__: [FINDINGS[:1]]
    )
    expect(page.locator("#findings li")).to_have_count(1)
    expect(page.locator(".firmness, .term-point")).to_have_count(0)


def test_the_shipped_model_on_a_plain_case(visit):
    page = visit()
    page.fill("#terms", "fever, cough")
    write(page, "There is no fever. She has a cough.")
    expect(page.locator(".mention[data-status=absent]")).to_have_text(["fever"])
    expect(page.locator(".mention[data-status=present]")).to_have_text(["cough"])
    mark(page, "no").hover()
    expect(page.locator(".mention .in-scope")).to_have_text(["fever"])
