import os
import subprocess
import sys

LOOP = """
import sys
from grouprec_graph.core.compiling import compiled

STEP = int(sys.argv[1])

@compiled
def after(x):
    return x + STEP

print(after(1), len(after.stats.cache_hits))
"""


CALLER = """
from grouprec_graph.core.compiling import compiled
from loop import after

@compiled
def twice(x):
    return after(after(x))

print(twice(1), len(twice.stats.cache_hits))
"""


def test_a_change_to_an_imported_loop_reaches_its_callers(tmp_path):
    def run(step):
        line = [sys.executable, "-B", tmp_path / "caller.py", str(step)]
        where = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        done = subprocess.run(line, env=where, capture_output=True, text=True, check=True)
        return done.stdout.splitlines()[-1]

    (tmp_path / "caller.py").write_text(CALLER)
    (tmp_path / "loop.py").write_text(LOOP)
    assert [run(1), run(1), run(2)] == ["3 0", "3 1", "5 0"]
    (tmp_path / "loop.py").write_text(LOOP.replace("x + STEP", "x - STEP"))
    assert run(2) == "-3 0"


def test_the_cache_is_used_unless_it_is_stale_or_damaged(tmp_path):
    def run(step):
        line = [sys.executable, tmp_path / "loop.py", str(step)]
        where = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        return subprocess.run(line, env=where, capture_output=True, text=True, check=True).stdout

    (tmp_path / "loop.py").write_text(LOOP)
    assert [run(1), run(1), run(2)] == ["2 0\n", "2 1\n", "3 0\n"]
    [index] = tmp_path.rglob("*.nbi")
    index.write_bytes(b"")
    assert [run(1), run(1)] == ["2 0\n", "2 1\n"]
