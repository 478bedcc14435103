"""The server's process: starting it detached, recognizing it later, and ending it."""

import re
import subprocess
import sys
import threading
import time
from contextlib import suppress

import psutil

from grouprec_graph.core.errors import UnavailableError
from grouprec_graph.runtime.local_db import java
from grouprec_graph.runtime.local_db.files import Layout, read

POLL_SECONDS = 0.05
STOP_SECONDS = 60


def arguments(layout: Layout) -> list[str]:
    """The end of the server's command line, in every release. No other process has it."""
    return [f"--home-dir={layout.root}", f"--config-dir={layout.conf.parent}", "--console-mode"]


def spawn(command: list[str], layout: Layout) -> psutil.Process:
    """Run a command out of reach of the caller's Ctrl-C, with its output in the log."""
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
    with layout.log.open("wb") as log:
        child = subprocess.Popen(
            command,
            cwd=layout.root,
            env=java.environment(),
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
            creationflags=flags,
        )
    process = psutil.Process(child.pid)
    threading.Thread(target=child.wait, daemon=True).start()  # leaves no zombie in a long caller
    return process


def run(command: list[str], layout: Layout) -> bool:
    """Run one of Neo4j's tools to its end, with its output in the log. True if it succeeded."""
    with layout.log.open("wb") as log:
        done = subprocess.run(
            command,
            cwd=layout.root,
            env=java.environment() | {"NEO4J_HOME": str(layout.root)},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )
    return done.returncode == 0


def record(process: psutil.Process, layout: Layout) -> None:
    layout.pid.write_text(f"{process.pid} {process.create_time()}\n")


def recorded(layout: Layout) -> psutil.Process | None:
    """The process in the pid file, unless the pid is now another's or the home is a copy."""
    with suppress(ValueError, psutil.Error):
        pid, started = read(layout.pid).split()
        process = psutil.Process(int(pid))
        if process.create_time() == float(started) and _serves(process, layout):
            return process
    return None


def find(layout: Layout) -> psutil.Process | None:
    """This home's server, even if the command that started it did not live to record it."""
    return recorded(layout) or next(
        (process for process in psutil.process_iter() if _serves(process, layout)), None
    )


def _serves(process: psutil.Process, layout: Layout) -> bool:
    expected = arguments(layout)
    try:
        return process.cmdline()[-len(expected) :] == expected
    except psutil.Error:
        return False


def version(process: psutil.Process) -> str | None:
    """The release that a server runs, which is an earlier one if it has outlived an upgrade."""
    with suppress(psutil.Error):
        for argument in process.cmdline():
            if jars := re.search(r"neo4j-([\d.]+).\*$", argument):
                return jars[1]
    return None


def is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def end(process: psutil.Process) -> None:
    """Ask the process to stop, and kill it if it does not."""
    for signal in (process.terminate, process.kill):
        with suppress(psutil.NoSuchProcess, psutil.AccessDenied):
            signal()
            process.resume()  # a suspended process would not see the signal
        deadline = time.monotonic() + STOP_SECONDS
        while time.monotonic() < deadline:
            if not is_alive(process):
                return
            time.sleep(POLL_SECONDS)
    raise UnavailableError(f"Neo4j does not stop. End process {process.pid} yourself.")
