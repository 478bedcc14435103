"""The socket, and uvicorn on it."""

import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import uvicorn
from starlette.types import ASGIApp

from grouprec_graph.core.errors import InputError, quoted


@contextmanager
def bound(host: str, port: int) -> Iterator[socket.socket]:
    """A socket that does not listen yet: a taken port fails before the data is read."""
    with ExitStack() as stack:
        try:
            found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
            family, kind, protocol, _, address = min(found)  # IPv4, if the name has both
            listener = stack.enter_context(socket.socket(family, kind, protocol))
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            listener.bind(address)
        except (OSError, UnicodeError) as error:
            cause = getattr(error, "strerror", None) or "not a host name"
            raise InputError(
                f"Cannot listen on port {port} of {quoted(host)} ({cause}). "
                "Choose another --port or --host."
            ) from None
        yield listener


def listen(listener: socket.socket) -> str:
    """Start taking connections, and return the URL at which this machine reaches them."""
    host, port = listener.getsockname()[:2]
    try:
        listener.listen()
    except OSError as error:
        raise InputError(f"Cannot listen on port {port} ({error.strerror}).") from None
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def server(app: ASGIApp) -> uvicorn.Server:
    """There is no access log: queries hold users' ids, and a careless client's token."""
    config = uvicorn.Config(
        app,
        access_log=False,
        log_level="warning",
        ws="none",
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=5,
    )
    return uvicorn.Server(config)
