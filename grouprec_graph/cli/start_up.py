"""Keeps two libraries from importing others just in case, which would slow every command."""

import traceback

# Each module, and who is told that it is missing. The driver would use the first two for data
# frames, and Numba would use SciPy for `np.convolve`. No command does either.
SPARED = {
    "pandas": "neo4j._optional_deps",
    "pyarrow": "neo4j._optional_deps",
    "scipy.linalg": "numba.np.arraymath",
}


class Sparing:
    """For `sys.meta_path`. Only for the command: a library's user may need those features."""

    @staticmethod
    def find_spec(name: str, *_: object) -> None:
        if name in SPARED:
            importers = (frame.f_globals.get("__name__") for frame, _ in traceback.walk_stack(None))
            if SPARED[name] in importers:
                raise ModuleNotFoundError(name=name)
