"""Loops as machine code, by Numba."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from pickle import UnpicklingError
from typing import Any, TypeVar, cast

from numba import njit
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.extending import is_jitted

Function = TypeVar("Function", bound=Callable[..., Any])


class _Cache(FunctionCache):  # type: ignore[misc]
    """Numba's cache of machine code, made quick to open and never in the way of an answer."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)  # Numba would import its whole compiler: 0.25 s
        with suppress(OSError):
            try:
                return self._load_overload(sig, target_context)
            except EOFError, UnpicklingError:  # cut short, as by a power failure
                self.flush()
        return None

    def save_overload(self, sig: Any, data: Any) -> None:
        """Without the lock, two processes can give one file name to different signatures."""
        from filelock import FileLock

        with suppress(OSError), FileLock(Path(self.cache_path, "saving.lock")):
            self._save_overload(sig, data)

    def _index_key(self, sig: Any, codegen: Any) -> Any:
        return (*super()._index_key(sig, codegen), _frozen(self._py_func))


def _frozen(function: Any) -> tuple[Any, ...]:
    """Numba watches the function's own file only, yet freezes imported numbers and loops too."""
    known = function.__globals__.values()
    loops = [one.py_func for one in known if is_jitted(one)]
    imported = [one for one in loops if one.__globals__ is not function.__globals__]
    return (
        *(one for one in known if type(one) in (int, float)),
        *((Path(one.__code__.co_filename).stat().st_mtime, _frozen(one)) for one in imported),
    )


def compiled[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a loop at its first call, and keep the machine code on disk. No index is checked.

    Fast math stays off: it lets the last bit of a sum depend on where the arrays lie in memory.
    """
    loop = njit(nogil=True, error_model="numpy")(function)
    with suppress(RuntimeError):  # no folder is writable, so each process compiles
        loop._cache = _Cache(function)
    return cast(Function, loop)
