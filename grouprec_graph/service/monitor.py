"""What an operator sees of the service: Prometheus's metrics, and a log line for each request."""

import json
import logging
import os
import random
import time
from collections.abc import Collection
from datetime import UTC, datetime

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    generate_latest,
)
from prometheus_client.multiprocess import MultiProcessCollector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOG = logging.getLogger("grouprec_graph.requests")
_BUCKETS = 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60
_VERBS = frozenset(["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"])


class Metrics:
    def __init__(self) -> None:
        own = self._registry = CollectorRegistry()
        ProcessCollector(registry=own)
        self.requests = Counter(
            "grouprec_requests", "Requests answered.", ["route", "status"], registry=own
        )
        self.errors = Counter(
            "grouprec_errors", "Failures, by the word in their body.", ["error"], registry=own
        )
        self.seconds = Histogram(
            "grouprec_request_seconds", "Time to answer.", ["route"], registry=own, buckets=_BUCKETS
        )
        self.up, self.lag = (
            Gauge(name, text, registry=own, multiprocess_mode="mostrecent")
            for name, text in [
                ("grouprec_database_up", "Whether Neo4j answered this scrape."),
                ("grouprec_copy_lag_revisions", "Writes that the copy in memory has yet to take."),
            ]
        )
        self.errors.labels("internal")  # so that an alert on it has a series from the start

    def text(self) -> bytes:
        """Those of all the workers, if there are several."""
        if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
            return generate_latest(self._registry)
        MultiProcessCollector(everyone := CollectorRegistry())  # type: ignore[no-untyped-call]
        return generate_latest(everyone)


class Monitor:
    """It records nothing that a client wrote: a query or an unknown path may hold anything."""

    def __init__(self, app: ASGIApp, metrics: Metrics, routes: Collection[str]) -> None:
        self._app, self._metrics, self._routes = app, metrics, frozenset(routes)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        start, name, status = time.perf_counter(), random.randbytes(8).hex(), 500
        noted = scope["grouprec"] = {}  # the layers below add the `role` and any `error`

        async def send_with_id(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message["headers"], (b"x-request-id", name.encode())]
            await send(message)

        try:
            return await self._app(scope, receive, send_with_id)
        finally:
            seconds = time.perf_counter() - start
            route = scope["path"] if scope["path"] in self._routes else "other"
            self._metrics.requests.labels(route, status).inc()
            self._metrics.seconds.labels(route).observe(seconds)
            if "error" in noted:
                self._metrics.errors.labels(noted["error"]).inc()
            if LOG.isEnabledFor(logging.INFO):
                line = {
                    "time": datetime.now(UTC).isoformat(timespec="milliseconds"),
                    "request_id": name,
                    "method": scope["method"] if scope["method"] in _VERBS else "other",
                    "route": route,
                    "status": status,
                    "ms": round(seconds * 1000, 1),
                }
                LOG.info(json.dumps(line | noted))
