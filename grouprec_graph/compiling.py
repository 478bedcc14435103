"""Loops as machine code, by Numba."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

Function = TypeVar("Function", bound=Callable[..., Any])


class _QuickCache(FunctionCache):  # type: ignore[misc]
    """Numba's own cache first imports the whole compiler: a quarter of a command's time."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)
        return self._load_overload(sig, target_context)


def compiled(function: Function) -> Function:
    """Compile a loop at its first call, and keep the machine code on disk.

    Numba renews that code only when the function's own file changes, and checks no index.
    Fast math stays off: it lets the last bit of a sum depend on where the arrays lie in memory.
    """
    loop = njit(nogil=True, error_model="numpy")(function)
    loop._cache = _QuickCache(function)
    return cast(Function, loop)
