"""Lets commands share sets of options: a parameter whose type is a dataclass becomes its fields."""

import inspect
from collections.abc import Callable
from dataclasses import is_dataclass
from functools import cache, wraps
from typing import Any


@cache
def _fields(bundle: type) -> list[inspect.Parameter]:
    return list(inspect.signature(bundle).parameters.values())


def unbundled(command: Callable[..., None]) -> Callable[..., None]:
    """The command as typer must see it."""
    own = inspect.signature(command).parameters.values()
    bundles: dict[str, Any] = {
        one.name: one.annotation for one in own if is_dataclass(one.annotation)
    }
    flat = [one for one in own if one.name not in bundles]
    flat += [field for bundle in bundles.values() for field in _fields(bundle)]

    @wraps(command)
    def run(**given: Any) -> None:
        for name, bundle in bundles.items():
            given[name] = bundle(**{one.name: given.pop(one.name) for one in _fields(bundle)})
        command(**given)

    keywords = [one.replace(kind=inspect.Parameter.KEYWORD_ONLY) for one in flat]
    run.__dict__["__signature__"] = inspect.Signature(keywords)
    run.__annotations__ = {one.name: one.annotation for one in flat}
    return run
