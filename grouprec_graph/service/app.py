"""The ASGI application."""

import inspect
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal

from fastapi import FastAPI, Request, Response
from fastapi.routing import APIRoute
from pydantic_core import to_json
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp

from grouprec_graph.api.recommender import Recommender
from grouprec_graph.core.errors import GroupRecError
from grouprec_graph.service import failures
from grouprec_graph.service.dispatch import Dispatcher
from grouprec_graph.service.fields import Fields
from grouprec_graph.service.guard import Guard
from grouprec_graph.service.operations import OPERATIONS, Operation

STATIC = Path(__file__).parent / "static"
JSON = "application/json"
_MEDIA = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_FAILURES: dict[int | str, dict[str, Any]] = {
    status: {"model": failures.Failure} for status, _ in failures.STATUSES.values()
}


@dataclass
class Health:
    status: Literal["ok", "unavailable"]


class _Direct(APIRoute):
    """A route that reads its own fields, and so can skip FastAPI's work on each request."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        return self.endpoint


def create_app(recommender: Recommender, token: str) -> ASGIApp:
    """The service over this recommender, which stays the caller's to close."""
    dispatcher = Dispatcher(recommender)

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
    for operation in OPERATIONS:
        _add_operation(app, operation, dispatcher)
    _add_health(app, dispatcher)
    files = [_add_file(app, file) for file in STATIC.iterdir() if file.suffix in _MEDIA]
    schema = app.openapi()
    schema["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    return Guard(app, token, ["/health", *files])


def _add_operation(app: FastAPI, operation: Operation, dispatcher: Dispatcher) -> None:
    fields = Fields(operation)

    async def endpoint(request: Request) -> Response:
        given = await fields.read(request)

        def call(recommender: Recommender) -> bytes:
            return to_json(operation.call(recommender, **given).to_dict(), inf_nan_mode="null")

        if operation.writes:
            body = await dispatcher.write(call)
        elif operation.needs_neo4j(given):
            body = await dispatcher.read_neo4j(call)
        else:
            body = await dispatcher.read_copy(call)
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
        response_model=inspect.signature(operation.call).return_annotation,
        responses=_FAILURES,
        openapi_extra={**fields.openapi(), "security": [{"token": []}]},
    )


def _add_health(app: FastAPI, dispatcher: Dispatcher) -> None:
    @app.get("/health", operation_id="health", responses={503: {"model": Health}})
    async def health(response: Response) -> Health:
        """Whether Neo4j answers and can commit. On files it is always "ok". It needs no token."""
        try:
            await dispatcher.ping(write=True)
        except GroupRecError:
            response.status_code = 503
            return Health("unavailable")
        return Health("ok")


def _add_file(app: FastAPI, file: Path) -> str:
    """Each file is a route of its own, so no request ever names a path on disk."""
    path, content = "/" if file.name == "index.html" else f"/static/{file.name}", file.read_bytes()

    async def endpoint(request: Request) -> Response:
        return Response(content, media_type=_MEDIA[file.suffix])

    app.add_route(path, endpoint, include_in_schema=False)
    return path
