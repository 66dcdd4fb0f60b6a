"""The command that starts the playground and the HTTP API."""

from typing import Annotated

from typer import Option

from mightnot.cli import options as shared


def serve(
    model: shared.ModelSource = None,
    device: shared.Device = None,
    code: shared.Code = None,
    read_as: shared.ReadAs = None,
    host: Annotated[str, Option(metavar="ADDRESS", help="Listen here; 0.0.0.0 lets other machines in.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="Listen on this port; 0 takes a free one.")] = 8000,
    allow_host: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Answer to this host name too, as a proxy needs. May be repeated."),
    ] = None,
) -> None:
    """Start the playground and the HTTP API."""
    from mightnot.cli.messages import say
    from mightnot.server import create_app
    from mightnot.server.listening import is_loopback, listen, url_of
    from mightnot.server.running import make_server

    # The port comes before the model, so that one in use is reported at once.
    with listen(host, port) as listener:
        private = is_loopback(listener)
        hosts = [host, *(allow_host or ())] if private or allow_host else None
        server = make_server(create_app(shared.load_model(model, device, read_as), hosts=hosts))
        if not private:
            say("warning: there is no password, so anyone who can reach this machine can use the server")
        say(f"the playground is at {url_of(listener)} and the API reference at {url_of(listener)}/docs; Ctrl+C stops")
        server.run([listener])
