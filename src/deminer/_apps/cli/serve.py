"""`deminer serve`: the pages and the JSON API."""

import click

from deminer._apps.cli._output import say
from deminer._kernel.checks import as_int
from deminer._kernel.extras import require


@click.command()
@click.option("--host", default="127.0.0.1", help="Any but a loopback address asks for a token.")
@click.option("--port", type=int, help="By default 8099, or the next that is free. 0 takes any.")
@click.option("--token", help="Ask for this token, and not a random one.")
@click.option("--no-browser", is_flag=True, help="Open no browser.")
def command(host: str, port: int | None, token: str | None, no_browser: bool) -> None:
    """Analyse, play and review in the browser. It answers the JSON API too, until Ctrl-C."""
    for module in ("starlette", "uvicorn", "websockets"):
        require(module, "web", "Serving the pages")
    from deminer._apps.web.server import Listener, serve

    listener = Listener(host, None if port is None else as_int(port, "--port", 0, 65535), token)
    print(f"deminer is at {listener.address}", flush=True)
    if listener.is_shared:
        say(
            "Other machines reach it by this one's name or address. Whoever has the token can "
            "use your processor, and read and add to your games and records."
        )
    say("Press Ctrl-C to stop.")
    serve(listener, opens_browser=not no_browser)
