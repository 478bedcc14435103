"""The socket, and uvicorn on it."""

import asyncio
import logging
import os
import socket
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.supervisors import Multiprocess

from grouprec_graph.core.errors import InputError, quoted
from grouprec_graph.service import fields
from grouprec_graph.service.monitor import LOG

HEAD_BYTES, PIPELINED = 2**20, 256  # past either, a client is dropped
SHUTDOWN_SECONDS = 90  # for the requests in flight; a write may wait 70 for a frozen client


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


class _Protocol(HttpToolsProtocol):
    """uvicorn would wait forever for a client that sends no head, or reads no answer."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._head: int | None = None  # the bytes so far, while a request's head is coming
        self._watch(None)

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    def _watch(self, before: object) -> None:
        unsent = self.transport.get_write_buffer_size()
        working = self.cycle is not None and not self.cycle.response_complete
        now = self.cycle, working, unsent
        if now == before and (unsent or not working):
            self.transport.abort()
        self._timer = self.loop.call_later(fields.STALL_SECONDS, self._watch, now)

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self._head = 0

    def on_headers_complete(self) -> None:
        self._head = None
        super().on_headers_complete()

    def data_received(self, data: bytes | memoryview) -> None:
        super().data_received(data)
        if self._head is not None:
            self._head += len(data)
        if (self._head or 0) > HEAD_BYTES or len(self.pipeline) > PIPELINED:
            self.transport.abort()


def _config(app: ASGIApp | Callable[[], ASGIApp], **more: Any) -> uvicorn.Config:
    """uvicorn's own access log is off: queries hold users' ids, and a careless client's token."""
    return uvicorn.Config(
        app,
        http=_Protocol,
        access_log=False,
        log_level="warning",
        ws="none",
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
        **more,
    )


def server(app: ASGIApp) -> uvicorn.Server:
    return uvicorn.Server(_config(app))


def prepare_process() -> None:
    """Send the log of requests to stderr, and keep a large question from hogging the GIL."""
    LOG.addHandler(logging.StreamHandler())
    LOG.setLevel(logging.INFO)
    sys.setswitchinterval(0.0005)  # a small question asks for the GIL back a hundred times


def run_workers(make_app: Callable[[], ASGIApp], workers: int, listener: socket.socket) -> None:
    """Each process calls `make_app`, which must pickle. One that dies is replaced."""
    with tempfile.TemporaryDirectory(prefix="grouprec-graph-metrics-") as folder:
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder
        config = _config(make_app, factory=True, workers=workers, timeout_worker_healthcheck=60)
        Multiprocess(config, [listener]).run()
