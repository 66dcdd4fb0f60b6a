"""Every failure as one line of JSON that names the cause and the cure."""

import json
from collections.abc import Mapping
from textwrap import shorten
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from mightnot.errors import InputError, UnsupportedError
from mightnot.server import limits

# The type of the validation error that a batch past a limit raises.
PAST_LIMIT = "past_limit"
_SEE_DOCS = "see /docs"


def problem(status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    # ASCII, because a message may quote a key that holds half of a surrogate pair.
    return Response(json.dumps({"error": message}), status, headers, "application/json")


def _place(location: tuple[str | int, ...]) -> str:
    path = "".join(f"[{part}]" if isinstance(part, int) else f".{part[:40]}" for part in location[1:])
    return shorten(path.removeprefix("."), 100) or "the body"


async def _invalid(_: Request, failure: RequestValidationError) -> Response:
    errors = failure.errors()
    # A misspelt key is also a missing one, and the misspelling is the news.
    error = next((one for one in errors if one["type"] == "extra_forbidden"), errors[0])
    place = _place(error["loc"])
    match error["type"]:
        case "json_invalid":
            return problem(400, f"the body is not JSON at character {error['loc'][-1]}; check its quotes and commas")
        case "too_long":
            return problem(413, f"the request has more than {error['ctx']['max_length']:,} {place}; {limits.CURE}")
        case kind if kind == PAST_LIMIT:
            return problem(413, error["msg"])
        case "extra_forbidden":
            return problem(422, f"{place} is not a field of this request; {_SEE_DOCS}")
        case "missing":
            return problem(422, f"{place} is missing; {_SEE_DOCS}")
        case "model_attributes_type" | "model_type":
            return problem(422, f"{place} should be a JSON object; {_SEE_DOCS}")
    return problem(422, f"{place} {error['msg'].removeprefix('Input ')}; {_SEE_DOCS}")


async def _http(request: Request, failure: HTTPException) -> Response:
    messages = {
        400: "the body cannot be read; send JSON in UTF-8",
        404: f"there is no such route; {_SEE_DOCS}",
        405: f"this route does not take {request.method}; {_SEE_DOCS}",
    }
    return problem(failure.status_code, messages.get(failure.status_code, failure.detail), failure.headers)


async def _refused(_: Request, failure: InputError | UnsupportedError) -> Response:
    return problem(422, str(failure))


async def _fault(*_: object) -> Response:
    return problem(500, "the server failed on this request; its standard error has the details")


HANDLERS: dict[Any, Any] = {
    RequestValidationError: _invalid,
    HTTPException: _http,
    InputError: _refused,
    UnsupportedError: _refused,
    Exception: _fault,
}
