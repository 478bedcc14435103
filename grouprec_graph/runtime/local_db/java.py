"""Finding a Java that Neo4j runs on, or fetching one."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from grouprec_graph.core.errors import UnavailableError
from grouprec_graph.core.progress import Progress

SUPPORTED = ("17", "21")
EXECUTABLE = Path("bin", "java.exe" if os.name == "nt" else "java")
_INHERITED = re.compile(r"PATH|HOME|LANG|LC_\w+|TZ|TMPDIR|TE?MP|SYSTEMROOT|LD_LIBRARY_PATH")


def environment() -> dict[str, str]:
    """What the server inherits: no NEO4J_* setting, Java option or secret of the caller's."""
    return {name: value for name, value in os.environ.items() if _INHERITED.fullmatch(name)}


def find(cache: Path) -> Path | None:
    """The first supported Java of: JAVA_HOME's, those on PATH, the one fetched earlier."""
    candidates = [shutil.which("java", path=folder) for folder in os.get_exec_path()]
    if home := os.environ.get("JAVA_HOME"):
        candidates.insert(0, str(Path(home) / EXECUTABLE))
    candidates.append(str(cache / "java" / EXECUTABLE))
    return next(filter(None, map(_if_supported, filter(None, candidates))), None)


def _if_supported(command: str) -> Path | None:
    """The real executable behind a command, which may be a version manager's shim."""
    try:
        answer = subprocess.run(
            [command, "-XshowSettings:properties", "-version"],
            # A shim needs the caller's environment, but a bad option there would fail any Java.
            env={name: value for name, value in os.environ.items() if "_OPTIONS" not in name},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=20,
        )
    except OSError, subprocess.TimeoutExpired:
        return None
    properties = dict(re.findall(r"(\S+) = ([^\r\n]*)", os.fsdecode(answer.stderr)))
    if properties.get("java.specification.version") not in SUPPORTED:
        return None
    return Path(properties["java.home"]) / EXECUTABLE


def fetch(cache: Path, progress: Progress) -> Path:
    """Download a Temurin JRE into the cache, which the caller has locked."""
    import cjdk

    # cjdk waits for minutes on what a killed download left, so it gets an empty folder each time.
    staging, home = cache / "java-download", cache / "java"
    shutil.rmtree(staging, ignore_errors=True)
    try:
        with progress.task(f"Downloading Java {SUPPORTED[-1]}"):
            fetched = cjdk.java_home(
                vendor="temurin-jre", version=SUPPORTED[-1], cache_dir=staging, progress=False
            )
        shutil.rmtree(home, ignore_errors=True)
        fetched.rename(home)
    except (cjdk.CjdkError, EOFError) as error:  # EOFError: the archive is cut short
        raise _no_java(f"downloading one failed ({str(error)[:120]})") from error
    finally:
        shutil.rmtree(staging, ignore_errors=True)
    if java := _if_supported(str(home / EXECUTABLE)):
        return java
    raise _no_java("the downloaded one does not run on this system")


def _no_java(why: str) -> UnavailableError:
    return UnavailableError(
        f"Neo4j needs Java {' or '.join(SUPPORTED)}. None is in JAVA_HOME or on PATH, and {why}. "
        "Install one, or set NEO4J_URI to use your own server."
    )
