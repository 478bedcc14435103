import os
import subprocess
import sys

LOOP = """
from grouprec_graph.core.compiling import compiled
from {module} import {called}

@compiled
def {name}(x):
    return {called}(x) + {step}
"""
ASK = "from top import top; print(top(1), len(top.stats.cache_hits))"


def write(folder, step):
    """Three loops in three files, each of which calls the one before it."""
    chain = [("low", "builtins", "abs", step), ("mid", "low", "low", 0), ("top", "mid", "mid", 0)]
    for name, module, called, added in chain:
        text = LOOP.format(name=name, module=module, called=called, step=added)
        (folder / f"{name}.py").write_text(text)


def ask(folder, **variables):
    """The answer, and whether its code came from the cache."""
    environment = os.environ | {"NUMBA_CACHE_DIR": str(folder / "cache")} | variables
    line = [sys.executable, "-B", "-c", ASK]
    return subprocess.check_output(line, cwd=folder, env=environment, text=True).split()


def test_the_cache_is_used_until_a_loop_that_is_called_changes(tmp_path):
    write(tmp_path, 1)
    assert [ask(tmp_path), ask(tmp_path)] == [["2", "0"], ["2", "1"]]
    write(tmp_path, 2)
    assert ask(tmp_path) == ["3", "0"]


def test_it_answers_where_no_cache_folder_can_be_made(tmp_path):
    write(tmp_path, 1)
    for name in ("cache", "__pycache__"):  # files in their way stop even root
        (tmp_path / name).touch()
    assert ask(tmp_path, HOME=str(tmp_path / "cache"), XDG_CACHE_HOME=str(tmp_path / "cache")) == [
        "2",
        "0",
    ]
    assert not list(tmp_path.rglob("*.nbi"))
