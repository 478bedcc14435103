"""An operation's fields: derived from its function and `Options`, and read from a request.

Only names and types are checked here. Values are the library's to judge, in its own words.
"""

import asyncio
import inspect
from collections.abc import Collection, Iterable
from typing import Annotated, Any, get_args, get_origin

from fastapi import Request
from pydantic import BaseModel, ConfigDict, Field, ValidationError, WithJsonSchema, create_model
from starlette.requests import ClientDisconnect

from grouprec_graph.core.errors import InputError, not_found, quoted
from grouprec_graph.core.options import Options
from grouprec_graph.core.registry import BALANCES, METHODS, SIMILARITIES, STRATEGIES, THRESHOLDS
from grouprec_graph.service.failures import BodyTooLargeError, StalledError
from grouprec_graph.service.operations import Operation

BODY_BYTES, BULK_BYTES = 2**20, 32 * 2**20
STALL_SECONDS, BODY_SECONDS = 10.0, 120.0  # for the next piece of a body, and for all of it
_CHOICES: dict[str, Collection[str]] = {
    "method": METHODS,
    "strategy": STRATEGIES,
    "similarity": SIMILARITIES,
    "threshold": THRESHOLDS,
    "balance": BALANCES,
}
_ROW = {
    "type": "object",
    "properties": {
        "user": {"type": ["string", "integer"]},
        "item": {"type": ["string", "integer"]},
        "rating": {"type": ["number", "null"]},
        "at": {"type": ["string", "number", "null"]},
        "review": {"type": ["string", "null"]},
    },
    "required": ["user", "item", "rating"],
    "additionalProperties": False,
}


class Fields:
    def __init__(self, operation: Operation) -> None:
        self._upload, self._limit = operation.upload, BULK_BYTES if operation.bulk else BODY_BYTES
        self._in_query = operation.verb == "GET" or operation.upload is not None
        _, *own = inspect.signature(operation.call).parameters.values()
        options = inspect.signature(Options).parameters
        declared: dict[str, Any] = {
            one.name: _field(one)
            for one in (*own, *(options[name] for name in operation.options))
            if one.kind != one.VAR_KEYWORD and one.name != operation.upload
        }
        config = ConfigDict(extra="forbid", strict=not self._in_query)  # a query holds only text
        self._model: type[BaseModel] = create_model(
            operation.call.__name__, __config__=config, **declared
        )

    def openapi(self, shared: dict[str, Any]) -> dict[str, Any]:
        """The operation's part of the document. Named types are added to `shared`."""
        schema = self._model.model_json_schema(ref_template="#/components/schemas/{model}")
        shared.update(schema.pop("$defs", {}))
        if not self._in_query:
            content = {"application/json": {"schema": schema}}
            return {"requestBody": {"required": True, "content": content}}
        required = schema.get("required", ())
        parameters = [
            {"name": name, "in": "query", "required": name in required, "schema": part}
            for name, part in schema["properties"].items()
        ]
        if self._upload is None:
            return {"parameters": parameters}
        content = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
        return {"parameters": parameters, "requestBody": {"required": True, "content": content}}

    async def read(self, request: Request) -> dict[str, Any]:
        """The keyword arguments that the request gives."""
        try:
            if self._in_query:
                given = self._model.model_validate(_query(request))
            elif request.scope["query_string"]:
                raise InputError("This route takes its fields in a JSON body, not in the query.")
            else:
                given = self._model.model_validate_json(await _body(request, self._limit))
        except ValidationError as error:
            raise InputError(self._fault(error)) from None
        found = {name: getattr(given, name) for name in given.model_fields_set}
        if self._upload is not None:
            found[self._upload] = bytes(await _body(request, self._limit))
        return found

    def _fault(self, error: ValidationError) -> str:
        faults = error.errors(include_url=False, include_input=False)
        first = next((one for one in faults if one["type"] == "extra_forbidden"), faults[0])
        if not first["loc"]:
            return f"The body must be a JSON object. {first['msg']}."
        name = str(first["loc"][0])
        if first["type"] == "extra_forbidden":
            known = self._model.model_fields
            return f"{not_found('field', name[:80], known)} The fields are: {', '.join(known)}."
        if first["type"] == "missing":
            return f"The field {quoted(name)} is required."
        wanted = dict.fromkeys(one["msg"] for one in faults if one["loc"][0] == name)
        return f"Field {quoted(name)}: {', or '.join(wanted).replace('Input', 'it')}."


def _field(parameter: inspect.Parameter) -> tuple[Any, Any]:
    kind, default = parameter.annotation, parameter.default
    if parameter.name == "rows":  # the library checks them, and says which row is at fault
        kind = list[Annotated[dict[str, Any], WithJsonSchema(_ROW)]]
    elif get_origin(kind) is Iterable:  # which pydantic would check only as it is consumed
        kind = list[get_args(kind)[0]]  # type: ignore[misc]
    elif parameter.name in ("only", "exclude"):  # ids may be integers until `Options` cleans them
        kind = list[str | int] | None
    if default is parameter.empty:
        return kind, ...
    if parameter.name in _CHOICES:
        choices: list[Any] = [*_CHOICES[parameter.name], *[None] * (default is None)]
        return kind, Field(default, json_schema_extra={"enum": choices})
    if isinstance(default, str | int | float | tuple):
        return kind, default
    return kind, Field(default_factory=lambda: None)  # the default stays the library's


def _query(request: Request) -> dict[str, str]:
    for name in request.query_params:
        if len(request.query_params.getlist(name)) > 1:
            raise InputError(f"The field {quoted(name)} is given more than once.")
    return dict(request.query_params)


async def _body(request: Request, limit: int) -> bytearray:
    """Counted as it arrives, since a chunked body states no length."""
    _check_size(int(request.headers.get("content-length", 0)), limit)
    body, now = bytearray(), asyncio.get_running_loop().time
    end = now() + BODY_SECONDS
    try:
        async with asyncio.timeout(STALL_SECONDS) as patience:
            async for chunk in request.stream():
                body += chunk
                _check_size(len(body), limit)
                patience.reschedule(min(now() + STALL_SECONDS, end))
    except ClientDisconnect:
        raise InputError("The body ended early.") from None
    except TimeoutError:
        raise StalledError("The body came too slowly. Nothing was done.") from None
    return body


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise BodyTooLargeError(f"The body is too large. The limit is {limit:,} bytes.")
