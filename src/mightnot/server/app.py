"""The application: the routes and the pages, behind the guard."""

from collections.abc import Iterable
from importlib.metadata import version

from fastapi import FastAPI

from mightnot.model import Model
from mightnot.server import limits
from mightnot.server.guard import Guard
from mightnot.server.pages import page_routes
from mightnot.server.problems import HANDLERS
from mightnot.server.routes import api_routes

DESCRIPTION = f"""\
Each route takes a batch as JSON and gives `results`, one for each item, in order; rerank gives the best first. \
A failure gives `error`, one line that names the cause and the cure.

A request may hold {limits.ITEMS:,} texts, pairs or passages, {limits.CHARACTERS:,} characters in all and \
{limits.BODY_BYTES:,} bytes. For assess it may also hold {limits.TERMS:,} terms or spans, with as many characters \
again. A larger one is refused whole with status 413.

Offsets count Unicode code points. Half of a surrogate pair is read as U+FFFD."""


def create_app(model: Model, *, hosts: Iterable[str] | None = ()) -> FastAPI:
    """An ASGI application that serves `model`.

    It answers requests sent to localhost, to an IP address or to a name in `hosts`; None allows every name.
    """
    app = FastAPI(
        title="mightnot",
        version=version("mightnot"),
        description=DESCRIPTION,
        # FastAPI's own reference pages load their scripts from a CDN.
        docs_url=None,
        redoc_url=None,
        exception_handlers=HANDLERS,
    )
    app.include_router(api_routes(model, app.version))
    app.include_router(page_routes())
    app.add_middleware(Guard, hosts=hosts if hosts is None else [hosts] if isinstance(hosts, str) else list(hosts))
    return app
