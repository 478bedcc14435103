"""Every failure as a status and a JSON body."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass

from fastapi import Request, Response
from starlette.exceptions import HTTPException

from grouprec_graph.core import errors


class TokenError(errors.GroupRecError):
    """The request does not carry the token."""


class BodyTooLargeError(errors.LimitError):
    """The request's body is past the limit."""


@dataclass
class Failure:
    """`error` is a fixed word for programs. `message` names the cause and the next step."""

    error: str
    message: str


STATUSES: dict[type[Exception], tuple[int, str]] = {
    TokenError: (401, "unauthorized"),
    errors.NotFoundError: (404, "not-found"),
    errors.ConflictError: (409, "conflict"),
    BodyTooLargeError: (413, "limit"),
    errors.LimitError: (422, "limit"),
    errors.InputError: (422, "input"),
    errors.UnavailableError: (503, "unavailable"),
    Exception: (500, "internal"),
}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "1"}}


def response(error: Exception) -> Response:
    if isinstance(error, HTTPException):  # the router's: no such path, or not by this verb
        message = f"{error.detail}. /openapi.json lists the routes."
        return _json(error.status_code, Failure("no-route", message), error.headers)
    status, word = next(STATUSES[kind] for kind in type(error).__mro__ if kind in STATUSES)
    for_users = isinstance(error, errors.GroupRecError)
    message = str(error) if for_users else "The service failed. Its log has the cause."
    return _json(status, Failure(word, message), _HEADERS.get(status))


async def handle(request: Request, error: Exception) -> Response:
    return response(error)


def _json(status: int, failure: Failure, headers: Mapping[str, str] | None) -> Response:
    return Response(json.dumps(asdict(failure)), status, headers, "application/json")
