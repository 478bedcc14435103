"""Finding a Java that Neo4j runs on, or fetching one."""

import os
import platform
import re
import shutil
import subprocess
from pathlib import Path

from grouprec_graph.core.errors import UnavailableError
from grouprec_graph.core.progress import Progress
from grouprec_graph.runtime import fetching

VERSION = "25"
RELEASE = "https://github.com/adoptium/temurin25-binaries/releases/download/jdk-25.0.5.1%2B2"
# The Temurin JRE of each system and processor, with its SHA-256.
ARCHIVES = {
    ("Linux", "x86_64"): (
        "OpenJDK25U-jre_x64_linux_hotspot_25.0.5.1_2.tar.gz",
        "2edef9e4f81ec5ee426d023336d4cfbd7b4644e99884e7a73a6a867b70b17acf",
    ),
    ("Linux", "aarch64"): (
        "OpenJDK25U-jre_aarch64_linux_hotspot_25.0.5.1_2.tar.gz",
        "c6161dcfb365024fbfbcda265343d562d6f821c78dd8e7aeaeaf294893f6ff8b",
    ),
    ("Darwin", "x86_64"): (
        "OpenJDK25U-jre_x64_mac_hotspot_25.0.5.1_2.tar.gz",
        "fac7e81bba96b45cfc3381dbc8bbca6ffd129e3e30aed70493245b61dde7d639",
    ),
    ("Darwin", "arm64"): (
        "OpenJDK25U-jre_aarch64_mac_hotspot_25.0.5.1_2.tar.gz",
        "70adbb3ce5cf924c8b60dd84272fdd5fba6d021014aa0c1f5cf66a198bd270c5",
    ),
    ("Windows", "AMD64"): (
        "OpenJDK25U-jre_x64_windows_hotspot_25.0.5.1_2.zip",
        "3260a1b9899f30ac80d737daafc053042c525249f52d066101fbf81d78d73f25",
    ),
}
EXECUTABLE = Path("bin", "java.exe" if os.name == "nt" else "java")
_INHERITED = re.compile(r"PATH|HOME|LANG|LC_\w+|TZ|TMPDIR|TE?MP|SYSTEMROOT|LD_LIBRARY_PATH")


def environment() -> dict[str, str]:
    """What the server inherits: no NEO4J_* setting, Java option or secret of the caller's."""
    return {name: value for name, value in os.environ.items() if _INHERITED.fullmatch(name)}


def _home(cache: Path) -> Path:
    return cache / f"java-{VERSION}"


def find(cache: Path) -> Path | None:
    """The first supported Java of: JAVA_HOME's, those on PATH, the one fetched earlier."""
    candidates = [shutil.which("java", path=folder) for folder in os.get_exec_path()]
    if home := os.environ.get("JAVA_HOME"):
        candidates.insert(0, str(Path(home) / EXECUTABLE))
    candidates.append(str(_home(cache) / EXECUTABLE))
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
    if properties.get("java.specification.version") != VERSION:
        return None
    return Path(properties["java.home"]) / EXECUTABLE


def fetch(cache: Path, progress: Progress) -> Path:
    """Download a Temurin JRE into the cache, which the caller has locked."""
    system = platform.system(), platform.machine()
    if system not in ARCHIVES:
        raise _no_java(f"there is none to download for {' on '.join(system)}")
    name, sha256 = ARCHIVES[system]
    staging, home = cache / "java-download", _home(cache)
    shutil.rmtree(staging, ignore_errors=True)  # what a killed download left
    try:
        with progress.task(f"Downloading Java {VERSION}") as advance:
            fetching.fetch(f"{RELEASE}/{name}", staging / name, sha256, advance)
            shutil.unpack_archive(staging / name, staging)
        [executable] = staging.rglob(str(EXECUTABLE))
        shutil.rmtree(home, ignore_errors=True)
        executable.parents[1].rename(home)
    except fetching.DownloadError as error:
        raise _no_java(f"downloading one failed: {error}") from None
    finally:
        shutil.rmtree(staging, ignore_errors=True)
    if java := _if_supported(str(home / EXECUTABLE)):
        return java
    raise _no_java("the downloaded one does not run on this system")


def _no_java(why: str) -> UnavailableError:
    return UnavailableError(
        f"Neo4j needs Java {VERSION}. None is in JAVA_HOME or on PATH, and {why}. "
        "Install one, or set NEO4J_URI to use your own server."
    )
