"""Binds the socket, and runs the application on uvicorn."""

import asyncio
import errno
import gc
import ipaddress
import re
import secrets
import socket
import sys
import threading
import webbrowser
from typing import Final
from urllib.parse import urlencode

import uvicorn

from deminer._apps.web import _limits
from deminer._apps.web._app import create_app
from deminer._apps.web._guard import Guard, Hosts
from deminer._apps.web._jobs import Jobs
from deminer._apps.web._token import TokenCheck
from deminer._kernel.checks import show
from deminer.errors import InvalidInput

_USUAL_PORTS: Final = range(8099, 8119)
_SWITCH_SECONDS: Final = 0.001  # A thread that is deep in Python must soon let a click through.
_LAST_ANSWER_SECONDS: Final = 0.5  # between Ctrl-C and hanging up on those still connected


class Listener:
    """A bound socket, and who may use it.

    With no `port`, it takes the first of the usual ones that is free. With no `token`, it makes
    one if other machines can reach it.
    """

    def __init__(self, host: str, port: int | None, token: str | None) -> None:
        if token is not None and not re.fullmatch("[!-~]{1,256}", token):
            raise InvalidInput("--token must be 1 to 256 ASCII letters, digits or signs")
        host = host.removeprefix("[").removesuffix("]")
        self.socket = _bind(host, _USUAL_PORTS if port is None else range(port, port + 1))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        bound, port = self.socket.getsockname()[:2]
        place = ipaddress.ip_address(bound)
        self.is_shared = not place.is_loopback
        self.hosts = Hosts(host, is_shared=self.is_shared)
        self.token = token or (secrets.token_hex(24) if self.is_shared else None)
        if place.is_unspecified:
            host = "::1" if place.version == 6 else "127.0.0.1"
        query = "?" + urlencode({"token": self.token}) if self.token else ""
        self.address = f"http://{f'[{host}]' if ':' in host else host}:{port}/{query}"


def _bind(host: str, ports: range) -> socket.socket:
    try:
        family, *_, (place, *_) = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)[0]
    except (OSError, ValueError):
        raise InvalidInput(f"--host must be an address of this machine, not {show(host)}") from None
    for port in ports:
        try:
            return socket.create_server((str(place), port), family=family)
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                cause = str(error.strerror).partition(" (while")[0]
                raise InvalidInput(f"cannot listen on {host}, port {port}: {cause}") from None
    raise InvalidInput(f"port {ports[0]} is in use: choose another with --port")


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, jobs: Jobs) -> None:
        super().__init__(config)
        self._jobs = jobs

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._jobs.stop_all()  # Or Ctrl-C would wait for a hard analysis.
        asyncio.get_running_loop().call_later(_LAST_ANSWER_SECONDS, self._hang_up)
        await super().shutdown(sockets)

    def _hang_up(self) -> None:
        """uvicorn would cancel a request that waits on its client, and print a traceback."""
        for connection in list(self.server_state.connections):
            connection.transport.abort()


def serve(listener: Listener, *, opens_browser: bool) -> None:
    """Runs until a signal ends it."""
    jobs = Jobs()
    app = create_app(jobs)
    config = uvicorn.Config(
        Guard(TokenCheck(app, listener.token) if listener.token else app, listener.hosts),
        http="h11",  # httptools loses the body of a request that offers an upgrade to HTTP/2.
        log_level="error",  # Each such offer would be a warning.
        access_log=False,
        proxy_headers=False,
        server_header=False,
        ws_max_size=_limits.PAGES.request_bytes,
        ws_per_message_deflate=False,
        lifespan="off",
        timeout_keep_alive=60,
        timeout_graceful_shutdown=2,
    )
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.freeze()  # A full collection over all that is imported would hold a click up.
    if opens_browser:
        threading.Thread(target=webbrowser.open, args=[listener.address], daemon=True).start()
    _Server(config, jobs).run([listener.socket])
