import os
import subprocess
import sys

LOOP = """
import sys
from grouprec_graph.compiling import compiled

STEP = int(sys.argv[1])

@compiled
def after(x):
    return x + STEP

print(after(1), len(after.stats.cache_hits))
"""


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
