"""Every failure as a status and a JSON body."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass

from fastapi import Request, Response
from starlette.exceptions import HTTPException
from starlette.types import Scope

from grouprec_graph.core import errors


class TokenError(errors.GroupRecError):
    """The request carries no current token."""


class BusyError(errors.GroupRecError):
    """Too many requests of this kind, or of this caller, are under way."""


class StalledError(errors.GroupRecError):
    """The request's body stopped coming."""


class BodyTooLargeError(errors.LimitError):
    """The request's body is past the limit."""


@dataclass
class Failure:
    """`error` is a fixed word for programs. `message` names the cause and the next step."""

    error: str
    message: str


STATUSES: dict[type[Exception], tuple[int, str]] = {
    TokenError: (401, "unauthorized"),
    errors.ForbiddenError: (403, "forbidden"),
    errors.NotFoundError: (404, "not-found"),
    StalledError: (408, "stalled"),
    errors.ConflictError: (409, "conflict"),
    BodyTooLargeError: (413, "limit"),
    errors.LimitError: (422, "limit"),
    errors.InputError: (422, "input"),
    BusyError: (429, "busy"),
    errors.UnavailableError: (503, "unavailable"),
    Exception: (500, "internal"),
}
_HEADERS = {
    401: {"WWW-Authenticate": "Bearer"},
    408: {"Connection": "close"},
    429: {"Retry-After": "1"},
    503: {"Retry-After": "1"},
}


def response(scope: Scope, error: Exception) -> Response:
    headers: Mapping[str, str] | None
    if isinstance(error, HTTPException):  # the router's: no such path, or not by this verb
        status, word, headers = error.status_code, "no-route", error.headers
        message = f"{error.detail}. /openapi.json lists the routes."
    else:
        status, word = next(STATUSES[kind] for kind in type(error).__mro__ if kind in STATUSES)
        headers, message = _HEADERS.get(status), _message(scope, error, status)
    scope["grouprec"]["error"] = word
    return Response(json.dumps(asdict(Failure(word, message))), status, headers, "application/json")


def _message(scope: Scope, error: Exception, status: int) -> str:
    """Only the operator is told where Neo4j is, and what it said."""
    if not isinstance(error, errors.GroupRecError):
        return "The service failed. Its log has the cause."
    if status >= 500 and scope["grouprec"].get("role") != "operator":
        return "The service cannot answer just now. A change is kept whole or not at all."
    return str(error)


async def handle(request: Request, error: Exception) -> Response:
    return response(request.scope, error)
