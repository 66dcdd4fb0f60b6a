"""Aiming at a verb, and the certainty slider, in Chromium."""

import pytest
from playwright.sync_api import expect

from mightnot.server import create_app
from tests.server.browsing import PHONE, fits_the_screen, settle, write

TEXT = "The 🙂🙂 <b>room</b> wasn't clean and the staff were friendly."
WERE = (TEXT.index("were"), TEXT.index("were") + 4)
WITHOUT_DELETIONS = """cells => cells.map(cell => [...cell.childNodes]
    .filter(node => node.nodeName != 'DEL').map(node => node.textContent).join(''))"""


@pytest.fixture
def page(visit):
    page = visit()
    write(page, TEXT)
    return page


def check_cells(page, region, results):
    settle(page)
    for cell, result in zip(page.locator(f"{region} .variant").all(), results, strict=True):
        expect(cell).to_have_attribute("data-status", result.status)
        if result.status == "refused":
            expect(cell.locator(".reason")).to_contain_text(result.reason, ignore_case=True)
        else:
            assert cell.locator(".words").evaluate_all(WITHOUT_DELETIONS) == [result.rewrite]
        shown = [float(note.split()[1]) for note in cell.locator(".confidence").all_inner_texts()]
        assert shown == pytest.approx([result.confidence] * (result.status == "changed"), abs=0.006)


def four_states(model, **options):
    return [model.rewrite(TEXT, negated, unsure, **options) for unsure in (False, True) for negated in (False, True)]


def test_a_click_on_a_verb_aims_every_variant_and_another_lets_go(page, model):
    expect(page.locator("#verbs")).to_have_text(TEXT)
    expect(page.locator("#verbs button")).to_have_text(["wasn't", "were"])
    were = page.get_by_role("button", name="were", exact=True)
    with page.expect_request("**/v1/rewrite") as sent:
        were.click()
    assert sent.value.post_data_json["at"] == list(WERE)
    expect(were).to_have_attribute("aria-pressed", "true")
    check_cells(page, "#variants", four_states(model, at=WERE))
    check_cells(page, "#graded", [model.rewrite(TEXT, certainty=0.4, at=WERE)])
    were.click()
    expect(page.locator("[aria-pressed=true]")).to_have_count(0)
    check_cells(page, "#variants", four_states(model))


def test_the_aim_belongs_to_its_sentence(page):
    page.get_by_role("button", name="were", exact=True).click()
    page.fill("#terms", "room")
    settle(page)
    expect(page.locator("[aria-pressed=true]")).to_have_text("were")
    write(page, "It is red.")
    expect(page.locator("#verbs [aria-pressed=false]")).to_have_text(["is"])
    expect(page.locator("#variants [data-status=unchanged] .words")).to_have_text("It is red.")


def test_the_verbs_and_the_slider_work_by_keyboard(page, model):
    page.locator("#terms").focus()
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    settle(page)
    expect(page.locator("[aria-pressed=true]:focus")).to_have_text("were")
    page.keyboard.press("Escape")
    expect(page.locator("[aria-pressed=true]")).to_have_count(0)

    write(page, text := "The battery lasts all day.")
    slider = page.get_by_role("slider", name="Certainty")
    for key, certainty in (("ArrowRight", 0.45), ("End", 1), ("Home", 0.1)):
        slider.press(key)
        expect(page.locator("#graded h3")).to_have_text(f"certainty {certainty:.2f}")
        check_cells(page, "#graded", [model.rewrite(text, certainty=certainty)])
        expect(slider).to_be_focused()


def test_verbs_that_failed_to_load_come_when_the_sentence_is_chosen_again(page):
    page.route("**/playground/verbs", lambda route: route.abort())
    write(page, "It is red.")
    expect(page.locator("#aim-problem")).to_contain_text("does not answer")
    page.unroute("**/playground/verbs")
    page.locator(".sentence .number").click()
    expect(page.locator("#verbs button")).to_have_text(["is"])
    expect(page.locator("#aim-problem")).to_be_empty()


def test_on_a_phone(visit, model):
    page = visit(**PHONE)
    write(page, TEXT)
    page.get_by_role("button", name="were", exact=True).tap()
    check_cells(page, "#variants", four_states(model, at=WERE))
    assert fits_the_screen(page)


def test_a_model_that_cannot_aim_keeps_its_slider(visit, serve, altered):
    page = visit(server=serve(create_app(altered(aims=False))))
    settle(page)
    expect(page.locator("#aim")).to_be_hidden()
    expect(page.locator("#graded .variant")).to_be_visible()
