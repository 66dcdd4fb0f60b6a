import os
import shutil
import threading
from contextlib import ExitStack, contextmanager
from dataclasses import replace

import httpx
import pytest

import mightnot
from mightnot.corpus.store import save_corpus
from mightnot.server import create_app
from mightnot.server.listening import listen, url_of
from mightnot.server.running import make_server
from tests.conftest import toy_rows

QUIET_CHROMIUM = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
# Chromium takes this name for another machine, and so withholds what needs HTTPS.
ELSEWHERE = ["--host-resolver-rules=MAP office.test 127.0.0.1", "--no-proxy-server"]


@contextmanager
def running(app, listener=None):
    """A real server on a free loopback port, and a client of it."""
    server = make_server(app)
    with listener or listen("127.0.0.1", 0) as listener:
        url = url_of(listener)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            with httpx.Client(base_url=url, timeout=120, trust_env=False) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda *arguments: stack.enter_context(running(*arguments))


@pytest.fixture(scope="package")
def model():
    return mightnot.load()


@pytest.fixture
def altered(model):
    """A twin of the model with some attributes or methods replaced."""

    def altered(**attributes):
        twin = object.__new__(type(model))
        vars(twin).update(vars(model), **attributes)
        return twin

    return altered


@pytest.fixture(scope="package")
def client(model):
    with running(create_app(model)) as client:
        yield client


@pytest.fixture(scope="package")
def owner_model(tmp_path_factory):
    """An LSTM model whose factors are negation and a three-class owner."""
    owners = {"my": "mine", "our": "mine", "her": "hers"}
    rows = [
        replace(
            row, labels={"negated": row.labels["negated"], "whose": owners.get(row.text.split()[0], "none")}, edits=()
        )
        for row in toy_rows()
    ]
    folder = tmp_path_factory.mktemp("owner")
    save_corpus(folder / "corpus", {"train": rows, "dev": rows[::8], "test": rows[1::8]}, {"name": "toy"})
    (folder / "recipe.toml").write_text(
        'extends = "smoke"\nfactors = [{ name = "negation", field = "negated" },'
        ' { name = "owner", field = "whose", classes = ["none", "mine", "hers"], size = 2 }]\n'
        "training.steps = 40\n"
    )
    return mightnot.train(folder / "recipe.toml", folder / "corpus", folder / "run", device="cpu", progress=False)


@pytest.fixture(scope="module")
def browser():
    program = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("needs Chromium: put chromium on PATH, or name it in CHROMIUM")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=QUIET_CHROMIUM + ELSEWHERE)
        yield browser
        browser.close()


@pytest.fixture
def visit(browser, client):
    """Open a page, which must then raise no error and ask nothing of another origin."""
    faults = []
    with ExitStack() as stack:

        def visit(path="/", server=client, host="127.0.0.1", **options):
            origin = f"http://{host}:{server.base_url.port}"
            page = stack.enter_context(browser.new_context(**options)).new_page()
            page.on("pageerror", faults.append)
            page.on("request", lambda request: request.url.startswith(f"{origin}/") or faults.append(request.url))
            page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
            page.goto(origin + path)
            return page

        yield visit
    assert not faults
