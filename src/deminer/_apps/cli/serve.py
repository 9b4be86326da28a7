"""`deminer serve`: the pages and the JSON API."""

from typing import Annotated

import typer

from deminer._apps.cli._output import say
from deminer._kernel.checks import as_int
from deminer._kernel.extras import require


def command(
    host: Annotated[
        str, typer.Option(help="Where to listen. Any but a loopback address asks for a token.")
    ] = "127.0.0.1",
    port: Annotated[
        int | None, typer.Option(help="By default 8099, or the next that is free. 0 takes any.")
    ] = None,
    token: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Ask for this token, and not a random one.")
    ] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Open no browser.")] = False,
) -> None:
    """Analyse, play and review in the browser, and answer the JSON API. Ctrl-C stops it."""
    for module in ("starlette", "uvicorn", "websockets"):
        require(module, "web", "Serving the pages")
    from deminer._apps.web._server import Listener, serve

    listener = Listener(host, None if port is None else as_int(port, "--port", 0, 65535), token)
    print(f"deminer is at {listener.address}", flush=True)
    if listener.is_shared:
        say(
            "Other machines reach it by this one's name or address. Whoever has the token can "
            "use your processor, and read and add to your games and records."
        )
    say("Press Ctrl-C to stop.")
    serve(listener, opens_browser=not no_browser)
