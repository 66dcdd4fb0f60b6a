"""The playground, the API reference and their files."""

from importlib.resources import files

from fastapi import APIRouter, HTTPException, Response

# Not from `mimetypes`: Windows may call a script text/plain, and browsers then refuse to run it.
_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def page_routes() -> APIRouter:
    router = APIRouter(include_in_schema=False)
    contents = {
        file.name: (file.read_bytes(), _TYPES[suffix])
        for file in (files("mightnot.server") / "static").iterdir()
        if (suffix := file.name.rpartition(".")[2]) in _TYPES
    }

    @router.get("/static/{name}")
    async def static(name: str) -> Response:
        if name not in contents:
            raise HTTPException(404)
        content, media_type = contents[name]
        return Response(content, headers=_HEADERS, media_type=media_type)

    @router.api_route("/", methods=["GET", "HEAD"])
    async def playground() -> Response:
        return await static("playground.html")

    @router.get("/docs")
    async def reference() -> Response:
        return await static("reference.html")

    return router
