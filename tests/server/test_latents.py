"""The decode route, and the playground's view of it."""

import json

import numpy as np
import pytest
from playwright.sync_api import expect

import mightnot
from mightnot.server import create_app
from tests.server.browsing import PHONE, fits_the_screen, settle

START, END = "the lamp is new .", "my kettle is probably quiet ."


@pytest.fixture(scope="module")
def writer(pytestconfig):
    return mightnot.load(pytestconfig.rootpath / "tests/formats/v2/exported-pieces")


@pytest.fixture
def server(serve, writer):
    return serve(create_app(writer))


@pytest.mark.parametrize("options", [{}, {"method": "sample", "seed": 3}, {"method": "beam", "beam_size": 2}])
@pytest.mark.parametrize("texts", [[START, END], []])
def test_decode_takes_what_encode_gives(server, writer, options, texts):
    latents = server.post("/v1/encode", json={"texts": texts}).json()["results"]
    results = server.post("/v1/decode", json={"latents": latents, **options}).json()["results"]
    assert results == [{"output": text} for text in writer.reconstruct(texts, **options)]


def test_decode_refuses_clearly(server, writer):
    row = writer.encode(START).to_dict()
    for body, status, message in [
        ({"latents": [row, row | {"negation": [1, 2]}]}, 422, "latents[1] should have a list of numbers for each"),
        ({"latents": [{"negation": [1]}]}, 422, "1 for negation, 1 for uncertainty, 6 for content"),
        ({"latents": [row | {"negation": [1e300]}]}, 422, "latents[0].negation[0] should be"),
        ({"latents": [row | {"negation": [np.nan]}]}, 422, "latents[0].negation[0] should be"),
        ({"latents": [row], "method": "best"}, 422, "'beam'"),
        ({"latents": [row] * 1001}, 413, "more than 1,000 latents"),
        ({"latents": [row] * 251, "method": "beam"}, 413, "the beams hold 1,004 sentences"),
    ]:
        reply = server.post("/v1/decode", content=json.dumps(body), headers={"Content-Type": "application/json"})
        assert reply.status_code == status and message in reply.json()["error"]


def test_an_edit_model_neither_decodes_nor_shows_latents(visit, client):
    latents = client.post("/v1/encode", json={"texts": [START]}).json()["results"]
    assert "needs an LSTM decoder" in client.post("/v1/decode", json={"latents": latents}).json()["error"]
    settle(page := visit())
    expect(page.locator(".latents")).to_have_count(0)
    expect(page.locator("#latents-note")).to_be_visible()


def test_the_playground_reconstructs_drags_and_walks(visit, server, writer):
    page = visit(server=server, **PHONE)
    page.fill("#latents-start", START)
    page.fill("#latents-end", END)
    settle(page)
    expect(page.locator("#rebuilt")).to_have_text(START)
    assert page.locator("#walk .words").all_inner_texts() == writer.interpolate(START, END, steps=7)
    assert fits_the_screen(page)
    for factor, cue in ("negation", "not"), ("uncertainty", "probably"):
        page.get_by_label(f"The {factor} latent").press("End")
        expect(page.locator("#dragged")).to_contain_text(cue)
    page.get_by_role("button", name="Reset").click()
    expect(page.locator("#dragged")).to_have_text(START)
    page.route("**/v1/decode", lambda route: route.abort())
    page.get_by_label("The negation latent").press("End")
    expect(page.locator(".latents .problem").first).to_contain_text("does not answer")
    page.fill("#latents-start", " ")
    expect(page.locator("#rebuilt")).to_be_hidden()
    expect(page.locator("#walk li")).to_have_count(0)
