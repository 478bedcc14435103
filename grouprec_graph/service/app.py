"""The ASGI application."""

import inspect
import os
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager, nullcontext, suppress
from dataclasses import dataclass
from functools import reduce
from importlib.metadata import version
from operator import or_
from pathlib import Path
from typing import Any, Literal

from fastapi import FastAPI, Request, Response
from fastapi.responses import PlainTextResponse
from fastapi.routing import APIRoute
from prometheus_client import CONTENT_TYPE_LATEST
from pydantic_core import to_json
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp

from grouprec_graph.api.accounts import URL
from grouprec_graph.api.member import App, Member
from grouprec_graph.api.recommender import Recommender
from grouprec_graph.core.errors import ForbiddenError, GroupRecError, InputError, NotFoundError
from grouprec_graph.service import cost, failures
from grouprec_graph.service.dispatch import Call, Dispatcher
from grouprec_graph.service.fields import Fields
from grouprec_graph.service.guard import Caller, Guard, Tokens
from grouprec_graph.service.monitor import Metrics, Monitor
from grouprec_graph.service.operations import OPERATIONS, Operation

STATIC = Path(__file__).parent / "static"
JSON = "application/json"
_MEDIA = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
}
_FAILURES: dict[int | str, dict[str, Any]] = {
    status: {"model": failures.Failure} for status, _ in failures.STATUSES.values()
}
_AS_JSON = {"content": {JSON: {"schema": {"$ref": "#/components/schemas/Failure"}}}}
_SECURITY: list[dict[str, list[str]]] = [{"token": []}]


@dataclass
class Health:
    status: Literal["ok", "unavailable"]


class _Direct(APIRoute):
    """A route that reads its own fields, and so can skip FastAPI's work on each request."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        return self.endpoint


def create_app(recommender: Recommender, token: str, app_token: str | None = None) -> ASGIApp:
    """The service over this recommender, which stays the caller's to close.

    `token` is the operator's. `app_token` gets only lists that are fit for members.
    """
    dispatcher, metrics = Dispatcher(recommender), Metrics()
    tokens = Tokens(token, app_token, dispatcher.holder)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        yield
        dispatcher.close()

    app = FastAPI(
        title="grouprec-graph",
        version=version("grouprec-graph"),
        docs_url=None,  # both pages of docs would load scripts from another host
        redoc_url=None,
        redirect_slashes=False,
        lifespan=lifespan,
        exception_handlers=dict.fromkeys((GroupRecError, HTTPException, 500), failures.handle),
    )
    named: dict[str, Any] = {}
    for operation in OPERATIONS:
        _add_operation(app, operation, dispatcher, named)
    _add_health(app, dispatcher)
    _add_metrics(app, dispatcher, metrics)
    files = [_add_file(app, file) for file in STATIC.rglob("*") if file.suffix in _MEDIA]
    schema = app.openapi()
    schema["components"]["schemas"] |= named
    schema["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    guarded = Guard(app, tokens, ["/health", "/live", *files])
    return Monitor(guarded, metrics, [*schema["paths"], "/openapi.json", *files])


def _add_operation(
    app: FastAPI, operation: Operation, dispatcher: Dispatcher, named: dict[str, Any]
) -> None:
    fields, calls = Fields(operation), operation.calls

    async def endpoint(request: Request) -> Response:
        caller: Caller = request.scope["caller"]
        if caller.role not in calls:
            raise _forbidden(caller)

        def call(recommender: Recommender) -> bytes:
            answer = calls[caller.role](_acting_as(caller, recommender), **given)
            return to_json(answer.to_dict(), inf_nan_mode="null")

        with dispatcher.bulk_place(caller.user) if operation.bulk else nullcontext():
            given = await fields.read(request)
            if operation.call is Recommender.invite and not given.get("url"):
                given["url"] = os.environ.get(URL) or str(request.base_url)
            line = (caller, str(given["user"])) if "user" in given else object()
            async with dispatcher.turn(line) if operation.writes else nullcontext():
                body = await _dispatch(dispatcher, operation, caller, given, call)
        return Response(body, media_type=JSON)

    app.router.add_api_route(
        operation.path,
        endpoint,
        route_class_override=_Direct,
        methods=[operation.verb],
        operation_id=operation.call.__name__,
        summary=operation.summary,
        description=inspect.getdoc(operation.call),
        tags=["write" if operation.writes else "read"],
        response_model=reduce(
            or_, (inspect.signature(one).return_annotation for one in calls.values())
        ),
        responses=_FAILURES,
        openapi_extra={**fields.openapi(named), "security": _SECURITY, "x-tokens": [*calls]},
    )


def _forbidden(caller: Caller) -> ForbiddenError:
    whose = "A member's" if caller.role == "member" else "An app's"
    return ForbiddenError(f"{whose} token may not use this route.")


def _acting_as(caller: Caller, recommender: Recommender) -> Recommender | App | Member:
    if caller.user is not None:
        return Member(recommender, caller.user)
    return recommender if caller.role == "operator" else App(recommender)


async def _dispatch(
    dispatcher: Dispatcher,
    operation: Operation,
    caller: Caller,
    given: dict[str, Any],
    call: Call[bytes],
) -> bytes:
    if operation.bulk:
        return await dispatcher.bulk(call)
    if operation.call is Recommender.rate:
        return await dispatcher.rate(given["user"], given["item"], call)
    if operation.writes:
        return await dispatcher.write(call)
    saved = 0
    if given.get("group") is not None:
        with suppress(NotFoundError, InputError):  # the call says so, in words fit for its caller
            saved = len((await dispatcher.read_neo4j(lambda it: it.group(given["group"]))).members)
    if operation.options and cost.is_large(given, saved):
        return await dispatcher.read_large(call)
    if caller.role == "member" or operation.needs_neo4j(given):
        return await dispatcher.read_neo4j(call)
    return await dispatcher.read_copy(call)


def _add_health(app: FastAPI, dispatcher: Dispatcher) -> None:
    @app.get("/live", operation_id="live")
    async def live() -> Health:
        """Liveness: the process answers, whatever Neo4j does. It needs no token."""
        return Health("ok")

    @app.get("/health", operation_id="health", responses={503: {"model": Health}})
    async def health(response: Response) -> Health:
        """Readiness: Neo4j answers and can commit. On files it is "ok". It needs no token."""
        try:
            await dispatcher.check_health()
        except GroupRecError:
            response.status_code, response.headers["Retry-After"] = 503, "1"
            return Health("unavailable")
        return Health("ok")


def _add_metrics(app: FastAPI, dispatcher: Dispatcher, metrics: Metrics) -> None:
    @app.get(
        "/metrics",
        operation_id="metrics",
        response_class=PlainTextResponse,
        responses=dict.fromkeys((401, 403, 503), _AS_JSON),
        openapi_extra={"security": _SECURITY, "x-tokens": ["operator"]},
    )
    async def scrape(request: Request) -> Response:
        """Requests, latency, errors and the copy's lag, in Prometheus's format."""
        if request.scope["caller"].role != "operator":
            raise _forbidden(request.scope["caller"])
        try:
            metrics.lag.set(await dispatcher.lag())
            metrics.up.set(1)
        except GroupRecError:
            metrics.up.set(0)
        return Response(metrics.text(), media_type=CONTENT_TYPE_LATEST)


def _add_file(app: FastAPI, file: Path) -> str:
    """Each file is a route of its own, so no request ever names a path on disk."""
    name, content = file.relative_to(STATIC).as_posix(), file.read_bytes()
    path = "/" if name == "index.html" else f"/static/{name}"

    async def endpoint(request: Request) -> Response:
        return Response(content, media_type=_MEDIA[file.suffix])

    app.add_route(path, endpoint, include_in_schema=False)
    return path
