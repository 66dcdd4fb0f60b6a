"""The HTTP API and the playground."""

from mightnot.errors import needs_extra

with needs_extra("serve", "the server"):
    from mightnot.server.app import create_app

__all__ = ["create_app"]
