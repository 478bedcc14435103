"""The manual's examples. In a `console` block, `$` starts a command, and `...` is any output."""

import doctest
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "docs" / "examples"
COLUMNS = "120"
NEXT = "\x1e"


def text(page):
    return (ROOT / page).read_text(encoding="utf-8")


def examples(page, language):
    found = re.findall(rf"```{language}\n(.*?)```", text(page), re.DOTALL)
    assert found
    return found


def steps(page):
    """Each command, with the output that the page shows for it."""
    parts = re.split(r"(?m)^\$ ((?:.*\\\n)*.*)\n", "".join(examples(page, "console")))
    return list(zip(parts[1::2], parts[2::2], strict=True))


def assert_shows(shown, printed):
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    assert doctest.OutputChecker().check_output(shown, printed, flags), printed


def in_one_shell(lines, folder):
    """What each command prints to stdout. Whatever they leave running is ended."""
    script = "".join(f"{line}\nprintf '{NEXT}'\n" for line in lines)
    script = f"set -eo pipefail\ntrap 'jobs -p | xargs -r kill; wait' EXIT\n{script}"
    done = subprocess.run(["bash", "-c", script], cwd=folder, capture_output=True, text=True)
    assert not done.returncode, done.stdout + done.stderr
    return done.stdout.split(NEXT)[:-1]
