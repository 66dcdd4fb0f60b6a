"""The API's routes."""

import asyncio
from collections.abc import Callable
from functools import cache
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse

from mightnot.model import Model
from mightnot.server import bodies, decoding, limits, replies
from mightnot.server.verbs import verbs_of

Results = list[dict[str, Any]]
# nginx's code for a request whose client has left; nobody reads it.
CLIENT_LEFT = 499
# In characters. A request waits only for those of about its size; taking turns would not help with one long text.
QUEUE_SIZES = (1_000, 10_000, limits.CHARACTERS)
_FAILURES = {
    400: "The body is not JSON.",
    403: "The Host header names a host that the server does not answer to.",
    408: f"No more of the body came for {limits.STALL_SECONDS} seconds.",
    413: f"More than {limits.ITEMS:,} items, {limits.TERMS:,} terms or spans, {limits.CHARACTERS:,} characters "
    f"or {limits.BODY_BYTES:,} bytes.",
    415: "The Content-Type is not application/json.",
    422: "A field is missing or wrong, or this model cannot serve the call.",
}


def _served_options(model: Model) -> list[str]:
    knows_hedges = "hedged" in model.analysis_specimen.hedging
    has_labels = {"at": model.aims, "hedged": knows_hedges, "certainty": knows_hedges}
    return [name for name in bodies.rewrite_options(model.factors) if model.judges and has_labels.get(name, True)]


def api_routes(model: Model, version: str) -> APIRouter:
    router = APIRouter(generate_unique_id_function=lambda route: route.name)
    # One call at a time from each queue bounds the memory. The thread keeps /health answering.
    queues = {size: asyncio.Lock() for size in QUEUE_SIZES}

    async def answer(request: Request, body: bodies.Batch, work: Callable[[], Results]) -> Response:
        async with next(queue for size, queue in queues.items() if body.size() <= size):
            if await request.is_disconnected():
                return Response(status_code=CLIENT_LEFT)
            return await asyncio.to_thread(lambda: JSONResponse({"results": work()}))

    # One class for each record, or OpenAPI would list two that have one name.
    batch_of = cache(replies.batch_of)

    def batch_route(name: str, record: Any) -> Callable[[Any], Any]:
        failures: dict[Any, Any] = {
            status: {"model": replies.Problem, "description": meaning} for status, meaning in _FAILURES.items()
        }
        return router.post(f"/v1/{name}", response_model=batch_of(record), responses=failures)

    @batch_route("analyze", replies.analysis(model))
    async def analyze(body: bodies.Texts, request: Request) -> Response:
        """Each factor's probability and label, for the text and its sentences, and the cues. Null for an empty text."""
        return await answer(
            request, body, lambda: [one.to_dict() for one in model.analyze(body.texts, segment=body.segment)]
        )

    @batch_route("assess", replies.Assessment)
    async def assess(body: bodies.TextsAndTerms, request: Request) -> Response:
        """Whether each mention of a term is present, absent, possible or hypothetical. Give `terms` or `spans`."""

        def by_text() -> Results:
            found = model.assess(body.texts, body.terms, spans=body.spans, segment=body.segment)
            return [
                {"text": text, "findings": [one.to_dict() for one in findings]}
                for text, findings in zip(body.texts, found, strict=True)
            ]

        return await answer(request, body, by_text)

    rewrite_body: Any = bodies.rewrite_body(model.factors)

    @batch_route("rewrite", replies.Rewrite)
    async def rewrite(body: rewrite_body, request: Request) -> Response:
        """Bring each text to the target states; give at least one. A refusal is a result, not a failure."""
        states = {factor.name: getattr(body, f"to_{factor.name}") for factor in model.factors}
        options: dict[str, Any] = {"alternatives": body.alternatives, "segment": getattr(body, "segment", "auto")}
        options |= {name: getattr(body, name) for name in bodies.rewrite_options(model.factors)}
        return await answer(
            request, body, lambda: [one.to_dict() for one in model.rewrite_to(body.texts, states, **options)]
        )

    @batch_route("flip", replies.Rewrite)
    async def flip(body: bodies.TextsToFlip, request: Request) -> Response:
        """The opposite of each sentence's main claim, whichever polarity it has. A refusal is a result."""
        options = body.model_dump(exclude={"texts"})
        return await answer(request, body, lambda: [one.to_dict() for one in model.flip(body.texts, **options)])

    @batch_route("encode", replies.encoding(model.recipe.latent_sizes))
    async def encode(body: bodies.Texts, request: Request) -> Response:
        """Each text's latent vectors: one for each factor, and its content. Zeros for an empty text."""

        def by_text() -> Results:
            latents = model.encode(body.texts, segment=body.segment).to_dict()
            return [dict(zip(latents, row, strict=True)) for row in zip(*latents.values(), strict=True)]

        return await answer(request, body, by_text)

    latents_body: Any = decoding.latents_body(model.recipe.latent_sizes)

    @batch_route("decode", decoding.Decoding)
    async def decode(body: latents_body, request: Request) -> Response:
        """A sentence from each set of latents, such as those of encode. It needs a `generative` model."""

        def outputs() -> Results:
            latents: dict[str, Any] = {name: [row[name] for row in body.latents] for name in model.recipe.latent_sizes}
            return [{"output": text} for text in model.decode(latents, body.method, body.seed, body.beam_size)]

        return await answer(request, body, outputs)

    @batch_route("compare", replies.Comparison)
    async def compare(body: bodies.Pairs, request: Request) -> Response:
        """Whether each pair agrees or contradicts, by which words, and how alike its two texts are."""
        left, right = [pair.left for pair in body.pairs], [pair.right for pair in body.pairs]
        return await answer(
            request, body, lambda: [one.to_dict() for one in model.compare(left, right, segment=body.segment)]
        )

    @batch_route("rerank", replies.Hit)
    async def rerank(body: bodies.QueryAndPassages, request: Request) -> Response:
        """The passages, best first: those that agree with the query pass those that contradict it."""

        def best_first() -> Results:
            return [hit.to_dict() for hit in model.rerank(body.query, body.passages, body.scores, segment=body.segment)]

        return await answer(request, body, best_first)

    @router.post("/playground/verbs", include_in_schema=False)
    async def verbs(body: bodies.Texts, request: Request) -> Response:
        return await answer(request, body, lambda: [{"verbs": verbs_of(model, text)} for text in body.texts])

    @router.get("/health")
    async def health() -> replies.Health:
        """The version, the model's factors and the limits. It answers while the model is busy."""
        summary = replies.ModelSummary(
            name=model.recipe.name,
            factors=list(model.factors),
            supervised=model.supervised,
            generative=model.generative,
            assesses=model.assesses,
            rewrite_options=_served_options(model),
            relates=model.relates,
            class_means={name: means.tolist() for name, means in model.class_means.items()},
            max_length=getattr(model.recipe.decoder, "max_length", None),
        )
        return replies.Health(status="ok", version=version, model=summary, limits=replies.Limits())

    return router
