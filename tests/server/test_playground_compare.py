"""The playground's comparison, in Chromium."""

from playwright.sync_api import expect

import mightnot
from mightnot.model import Comparison, Evidence
from mightnot.server import create_app
from tests.server.browsing import PHONE, fits_the_screen, settle

OPEN, CLOSED = "The shop is open.", "The shop is not open."


def compare(page, left, right):
    settle(page)
    page.fill("#left", left)
    page.fill("#right", right)
    settle(page)


def test_the_verdict_is_in_words_and_the_evidence_is_marked_in_both_texts(visit, model):
    page, texts = visit(**PHONE), (f"🙂🙂 {OPEN}", f"My cat likes 🐟 & <b>milk</b>. {CLOSED}")
    compare(page, *texts)
    expect(page.locator(".verdict h3")).to_have_text("They contradict each other.")
    expect(page.locator(".verdict blockquote")).to_have_text(list(texts))
    (evidence,) = model.compare(*texts).evidence
    marked = [text[start:end] for text, (start, end) in zip(texts, evidence, strict=True)]
    assert page.locator(".verdict mark").all_text_contents() == marked
    assert fits_the_screen(page)

    compare(page, OPEN, OPEN)
    expect(page.locator(".verdict h3")).to_have_text("They agree.")
    compare(page, OPEN, "My cat likes fish.")
    expect(page.locator(".verdict")).to_have_text("They are unrelated.")
    compare(page, OPEN, "")
    expect(page.locator("#comparison")).to_have_text("Write a text in each box.")


def test_overlapping_evidence_is_joined_and_far_words_are_left_out(visit, serve, altered):
    far = "word " * 100
    evidence = [Evidence((4, 13), (500, 503)), Evidence((0, 7), (500, 503))]
    result = Comparison("one two three four", f"{far}one {far}", 0.5, 0.0, True, True, "unsure", evidence)
    page = visit("/", serve(create_app(altered(compare=lambda *_, **__: [result]))))
    expect(page.locator(".verdict h3")).to_have_text("They may or may not agree.")
    expect(page.locator(".verdict mark")).to_have_text(["one two three", "one"])
    near = " word" * 7
    expect(page.locator(".verdict blockquote")).to_have_text([result.left, f"…{near} one{near} …"])


def test_a_model_without_a_comparer_gives_the_measures_alone(visit, serve, pytestconfig):
    page = visit("/", serve(create_app(mightnot.load(pytestconfig.rootpath / "tests/formats/v2/exported"))))
    expect(page.locator(".facts dt")).to_have_text(["Content", "Polarity", "Certainty", "Score"])
    expect(page.locator(".verdict")).to_have_count(0)
