"""The pages, in Chromium."""

import json
import shlex

import pytest
from fastapi import FastAPI
from playwright.sync_api import expect

from mightnot.server import create_app
from tests.server.browsing import PHONE, centre, fits_the_screen, lies_in, settle, write

FOUR_STATES = "The lamp is bright. The bus doesn't stop. It will probably rain. The shop might not be open."
STATE_NAMES = ["affirmed, certain", "negated, certain", "affirmed, uncertain", "negated, uncertain"]
# Holds back each analysis of a text with "slow" in it, and lets it arrive even after the page has cancelled it.
DELAYED_FETCH = """() => {
  const plain = window.fetch;
  window.fetch = async (path, options) => {
    if (!options?.body?.includes("slow")) return plain(path, options);
    const reply = await (await plain(path, { ...options, signal: null })).json();
    document.body.dataset.held = "yes";
    await new Promise((resolve) => (window.release = resolve));
    return { ok: true, json: async () => reply };
  };
}"""


def paste(page, text):
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.keyboard.press("ControlOrMeta+V")
    settle(page)


@pytest.fixture
def page(visit):
    page = visit(permissions=["clipboard-read", "clipboard-write"])
    settle(page)
    return page


def test_cues_are_marked_and_each_sentence_is_a_point_in_its_quadrant(page):
    write(page, FOUR_STATES)
    expect(page.locator(".sentence mark[data-tone=first]")).to_have_text(["doesn't", "not"])
    expect(page.locator(".sentence mark[data-tone=second]")).to_have_text(["probably", "might"])
    for number, name in enumerate(STATE_NAMES, start=1):
        point = page.locator(".point").filter(has=page.get_by_text(str(number), exact=True))
        assert lies_in(point, page, name)
        point.locator("text").click()
        expect(page.locator("#variants [data-status=unchanged] h3")).to_have_text(name)


def test_the_grid_shows_the_four_rewrites_with_their_edits(page, model):
    text = "The battery lasts all day."
    write(page, text)
    expect(page.locator("#variants .variant h3")).to_have_text(STATE_NAMES)
    without_deletions = """cells => cells.map(cell => [...cell.childNodes]
        .filter(node => node.nodeName != 'DEL').map(node => node.textContent).join(''))"""
    wanted = [model.rewrite(text, negated, hedged).rewrite for hedged in (False, True) for negated in (False, True)]
    assert page.locator("#variants .variant .words").evaluate_all(without_deletions) == wanted
    negated = page.get_by_role("article", name="negated, certain")
    expect(negated.locator("del")).to_have_text("lasts")
    expect(negated.locator("ins")).to_contain_text("last")
    negated.get_by_role("button").click()
    expect(negated.get_by_role("button")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == wanted[1]

    write(page, "Call me if it rains.")
    reason = model.rewrite("Call me if it rains.", False, False).reason
    expect(page.locator("#variants .variant").first).to_have_attribute("data-status", "refused")
    expect(page.locator("#variants .variant").first).to_contain_text(reason, ignore_case=True)


def test_a_diff_holds_both_texts(page):
    broken = page.evaluate("""async () => {
      const { diff } = await import("./static/diff.js");
      const words = ["it", "isn't", "not", ",", "🙂", "<unk>", "a"];
      let seed = 1;
      const draw = (count) => (seed = (seed * 48271) % 2147483647) % count;
      const text = () => Array.from({ length: draw(8) }, () => words[draw(words.length)]).join(" ");
      const joined = (runs, but) => runs.map((run) => (run.kind == but ? "" : run.space + run.text)).join("");
      const bare = (text) => text.replaceAll(" ", "");
      return Array.from({ length: 500 }, () => [text(), text()]).filter(([before, after]) => {
        const runs = diff(before, after);
        return joined(runs, "del") != after || bare(joined(runs, "ins")) != bare(before);
      });
    }""")
    assert broken == []


def test_odd_text_stays_text_and_keeps_its_offsets(page):
    sentences = ["The 🙂🙂🙂🙂 lamp is <b>bright</b>.", "The 👩‍👩‍👧 bus does not stop."]
    write(page, " ".join(sentences))
    expect(page.locator(".sentence .words")).to_have_text(sentences)
    expect(page.locator(".sentence mark")).to_have_text(["not"])
    expect(page.locator("main b")).to_have_count(0)

    # The caret counts UTF-16 units: before the first full stop it is past the second sentence's start in code points.
    page.locator("#text").evaluate("field => field.setSelectionRange(...Array(2).fill(field.value.indexOf('.') + 1))")
    page.keyboard.press("ArrowLeft")
    expect(page.get_by_role("radio").first).to_be_checked()

    page.locator("#text").evaluate(
        "field => { field.value = 'The \\ud83d lamp is not on.'; field.dispatchEvent(new Event('input')) }"
    )
    expect(page.locator(".sentence .words")).to_have_text(["The \ufffd lamp is not on."])
    expect(page.locator(".sentence mark")).to_have_text(["not"])


def test_a_late_reply_does_not_replace_a_newer_one(page):
    page.evaluate(DELAYED_FETCH)
    page.fill("#text", "The bus is slow.")
    expect(page.locator("body")).to_have_attribute("data-held", "yes")
    write(page, "The train is not late.")
    page.evaluate("async () => { window.release(); await new Promise(requestAnimationFrame) }")
    assert page.locator(".sentence .words").all_inner_texts() == ["The train is not late."]


def test_empty_long_and_unanswered_texts(page):
    write(page, "  ")
    expect(page.locator(".sentence, .point, .variant")).to_have_count(0)
    write(page, "a" * 10_001)
    expect(page.locator("#text-problem")).to_contain_text("10,001 characters")
    assert len(page.input_value("#text")) == 10_001
    write(page, "It is red. " * 40)
    expect(page.locator(".point")).to_have_count(40)
    expect(page.locator(".point text")).to_have_text(["40"])
    expect(page.locator(".sentence").last).to_be_in_viewport()

    page.route("**/v1/*", lambda route: route.abort())
    write(page, "It is blue.")
    expect(page.locator("#text-problem")).to_contain_text("does not answer")
    expect(page.locator(".sentence, .point, .variant")).to_have_count(0)
    page.unroute("**/v1/*")
    write(page, "It is green.")
    expect(page.locator("#text-problem")).to_be_empty()
    expect(page.locator("#variants .variant")).to_have_count(4)


def test_everything_works_by_keyboard(page, model):
    def tab_to(selector):
        for _ in range(12):
            page.keyboard.press("Tab")
            if page.evaluate("selector => document.activeElement.matches(selector)", selector):
                return
        pytest.fail(f"Tab does not reach {selector}")

    def replace_with(text):
        page.keyboard.press("ControlOrMeta+A")
        page.keyboard.type(text)
        settle(page)

    tab_to("#examples button:last-child")
    page.keyboard.press("Enter")
    expect(page.locator(".sentence").first).to_contain_text("protein")
    tab_to("#text")
    replace_with("It is red. It is not blue.")
    expect(page.locator("#variants [data-status=unchanged] .words")).to_have_text("It is not blue.")
    tab_to("[type=radio]")
    page.keyboard.press("ArrowUp")
    expect(page.locator("#variants [data-status=unchanged] .words")).to_have_text("It is red.")
    expect(page.locator(".point.chosen text")).to_have_text("1")
    tab_to("#variants .variant button")
    tab_to("#left")
    replace_with("It is red.")
    tab_to("#right")
    replace_with("It might be red.")
    compared = model.compare("It is red.", "It might be red.")
    facts = page.locator(".facts dd").all_inner_texts()
    assert facts[1:3] == ["same", "differs"]
    assert [float(facts[0]), float(facts[3])] == pytest.approx([compared.similarity, compared.score], abs=0.006)


def test_what_was_typed_survives_a_reload_and_the_api_page(page):
    page.fill("#left", "It is red.")
    write(page, FOUR_STATES)
    page.reload()
    expect(page.locator(".sentence")).to_have_count(4)
    page.get_by_role("link", name="API").click()
    page.get_by_label("Body for /v1/encode").fill("{}")
    page.get_by_role("link", name="Playground").click()
    expect(page.locator("#text")).to_have_value(FOUR_STATES)
    expect(page.locator("#left")).to_have_value("It is red.")
    page.get_by_role("link", name="API").click()
    expect(page.get_by_label("Body for /v1/encode")).to_have_value("{}")


def test_the_page_works_where_storage_is_forbidden(page):
    page.add_init_script("Object.defineProperty(window, 'sessionStorage', { get() { throw new Error('no') } })")
    page.reload()
    settle(page)
    write(page, FOUR_STATES)
    expect(page.locator(".sentence")).to_have_count(4)


def test_an_example_can_be_undone(page):
    undo = page.get_by_role("button", name="Undo")
    page.get_by_role("button", name="Science").click()
    expect(undo).to_be_hidden()
    write(page, FOUR_STATES)
    page.get_by_role("button", name="Clinic").click()
    expect(page.locator("#variants [data-status] .words").first).to_contain_text("scan")
    page.keyboard.press("ControlOrMeta+Z")
    expect(page.locator("#text")).to_have_value(FOUR_STATES)
    expect(undo).to_be_hidden()

    for name in ("Clinic", "Review"):
        page.get_by_role("button", name=name).click()
    page.reload()
    undo.click()
    expect(page.locator("#text")).to_have_value(FOUR_STATES)
    expect(page.locator(".sentence")).to_have_count(4)


def test_a_paste_is_read_from_its_start(page):
    page.locator("#text").select_text()
    paste(page, "It is blue.\n" + "It is red.\n" * 38 + "It is green.")
    expect(page.get_by_role("radio").first).to_be_checked()
    expect(page.locator(".sentence").first).to_be_in_viewport(ratio=0.9)
    assert page.locator("#text").evaluate("field => field.scrollTop") == 0
    paste(page, " It is black. It is white.")
    expect(page.locator("#variants [data-status=unchanged] .words")).to_have_text("It is black.")


def test_stale_variants_cannot_be_copied_and_choosing_again_retries(page):
    write(page, FOUR_STATES)
    copyable, last = page.locator("#variants .variant button:enabled"), page.locator(".sentence").last
    last.click()
    settle(page)
    page.route("**/v1/rewrite", lambda _: None)  # never answered
    page.locator(".sentence").first.click()
    expect(copyable).to_have_count(0)
    page.route("**/v1/rewrite", lambda route: route.abort())
    page.locator(".sentence").first.click()
    expect(page.locator("#variants-problem")).to_contain_text("Choose the sentence again")
    page.route("**/v1/rewrite", lambda route: route.continue_())
    page.keyboard.press("Space")
    expect(page.locator("#variants [data-status=unchanged] .words")).to_have_text("The lamp is bright.")
    expect(copyable).to_have_count(3)

    page.route("**/v1/analyze", lambda _: None)
    page.fill("#text", "It is red.")
    last.click()
    expect(page.locator("#variants")).to_have_attribute("aria-busy", "false")
    expect(copyable).to_have_count(0)


def test_copy_works_or_explains_itself_over_plain_http(visit, serve, model):
    page = visit(server=serve(create_app(model, hosts=None)), host="office.test")
    assert page.evaluate("navigator.clipboard") is None
    settle(page)
    text = "The battery lasts all day."
    write(page, text)
    cell = page.get_by_role("article", name="negated, certain")

    def pasted():
        page.fill("#left", "")
        page.keyboard.press("ControlOrMeta+V")
        return page.input_value("#left")

    cell.get_by_role("button").click()
    assert pasted() == model.rewrite(text, True, False).rewrite

    page.evaluate("() => { document.execCommand = () => false }")
    cell = page.get_by_role("article", name="negated, uncertain")
    cell.get_by_role("button").click()
    expect(cell.get_by_role("alert")).to_contain_text("Ctrl+C")
    page.keyboard.press("ControlOrMeta+C")
    assert pasted() == model.rewrite(text, True, True).rewrite


def test_on_a_phone_choosing_a_sentence_shows_its_variants(visit):
    page = visit(**PHONE)
    settle(page)
    page.locator(".sentence .number").nth(1).tap()
    settle(page)
    expect(page.locator("#variants")).to_be_in_viewport(ratio=1)
    page.locator(".point text").first.tap()
    settle(page)
    expect(page.locator("#variants")).to_be_in_viewport(ratio=1)


def test_a_phone_in_dark_mode(visit):
    page = visit(**PHONE, color_scheme="dark")
    write(page, f"The lamp is bright. The code is {'x' * 200}.")
    assert fits_the_screen(page)
    page.locator(".sentence").first.tap()
    expect(page.locator("#variants [data-status=unchanged] .words")).to_have_text("The lamp is bright.")
    (x1, y1), (x2, y2), (x3, y3), (x4, y4) = map(centre, page.locator("#variants .variant").all())
    assert x1 == x3 < x2 == x4 < 320
    assert y1 == y2 < y3 == y4
    red = "name => Number(getComputedStyle(document.body)[name].match(/\\d+/)[0])"
    assert page.evaluate(red, "backgroundColor") < 64 < 192 < page.evaluate(red, "color")

    page.get_by_role("link", name="API").tap()
    expect(page.get_by_role("region", name="/health")).to_be_visible()
    assert fits_the_screen(page)


def test_a_model_with_other_factors(visit, serve, owner_model):
    page = visit(server=serve(create_app(owner_model)))
    write(page, "my kettle is not new .")
    names = [f"{polarity}, {owner}" for owner in ("none", "mine", "hers") for polarity in ("affirmed", "negated")]
    expect(page.locator("#variants .variant h3")).to_have_text(names)
    expect(page.locator(".axis")).to_have_text(["negation", "owner"])
    expect(page.locator(".meter").last).to_contain_text(owner_model.analyze("my kettle is not new .").whose)
    expect(page.locator("#variants-note")).to_be_visible()
    for absent in ("#terms-card", "#aim", "#grading", ".confidence"):
        expect(page.locator(absent)).to_be_hidden()
    expect(page.locator(".firmness")).to_have_count(0)
    expect(page.locator(".facts dt")).to_have_text(["Content", "Polarity", "Score"])


def test_a_model_without_labels_says_so_even_under_a_prefix(visit, serve, altered):
    outer = FastAPI(docs_url=None)
    outer.mount("/nlp", create_app(altered(supervised=False)))
    page = visit("/nlp", serve(outer))
    expect(page.locator("#page-problem")).to_contain_text("trained without labels")
    expect(page.locator("main")).to_be_hidden()


def test_each_example_in_the_reference_runs(visit):
    page = visit("/docs")
    expect(page.locator("#overview")).to_contain_text("100,000 characters")
    routes = ("analyze", "assess", "rewrite", "flip", "encode", "compare", "rerank")
    for path in (*(f"/v1/{route}" for route in routes), "/health"):
        card = page.get_by_role("region", name=path)
        card.get_by_role("button", name="Send").click()
        expect(card.locator("pre")).to_contain_text("200 {")
        program, url, *options = shlex.split(card.locator(".curl").inner_text())
        assert (program, url) == ("curl", page.url.removesuffix("/docs") + path)
        assert path == "/health" or json.loads(options[-1]) == json.loads(card.get_by_role("textbox").input_value())
    expect(page.locator("main")).not_to_contain_text("undefined")


def test_in_the_reference_errors_wrap_and_curl_follows_the_body(visit):
    card = visit("/docs", **PHONE).get_by_role("region", name="/v1/analyze")
    body = json.dumps({"x" * 40: "it's <b>$HOME</b>"})
    card.get_by_role("textbox").fill(body)
    card.get_by_role("button", name="Send").tap()
    expect(card.locator("pre")).to_contain_text("is not a field")
    assert card.locator("pre, .curl").evaluate_all("boxes => boxes.every(box => box.scrollWidth <= box.clientWidth)")
    assert shlex.split(card.locator(".curl").inner_text())[-1] == body
