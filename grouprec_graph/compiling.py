"""Loops as machine code, by Numba."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from pickle import UnpicklingError
from typing import Any, TypeVar, cast

from numba import njit
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

Function = TypeVar("Function", bound=Callable[..., Any])


class _Cache(FunctionCache):  # type: ignore[misc]
    """Numba's cache of machine code, made quick to open and never in the way of an answer."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)  # Numba would import its whole compiler: 0.25 s
        with suppress(OSError):
            try:
                return self._load_overload(sig, target_context)
            except (EOFError, UnpicklingError):  # cut short, as by a power failure
                self.flush()
        return None

    def save_overload(self, sig: Any, data: Any) -> None:
        """Without the lock, two processes can give one file name to different signatures."""
        from filelock import FileLock

        with suppress(OSError), FileLock(Path(self.cache_path, "saving.lock")):
            self._save_overload(sig, data)

    def _index_key(self, sig: Any, codegen: Any) -> Any:
        """Numba watches the function's own file only, yet freezes imported numbers too."""
        numbers = [one for one in self._py_func.__globals__.values() if type(one) in (int, float)]
        return (*super()._index_key(sig, codegen), tuple(numbers))


def compiled(function: Function) -> Function:
    """Compile a loop at its first call, and keep the machine code on disk. No index is checked.

    Fast math stays off: it lets the last bit of a sum depend on where the arrays lie in memory.
    """
    loop = njit(nogil=True, error_model="numpy")(function)
    with suppress(RuntimeError):  # no folder is writable, so each process compiles
        loop._cache = _Cache(function)
    return cast(Function, loop)
