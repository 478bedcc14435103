"""Bringing a server up from whatever the last command left. The caller holds the home's lock."""

import json
import os
import re
import secrets
import shutil
import time
from pathlib import Path

import psutil

from grouprec_graph.core.errors import UnavailableError
from grouprec_graph.runtime.local_db import process, settings
from grouprec_graph.runtime.local_db.files import Layout, read
from grouprec_graph.runtime.local_db.runtime import Runtime

MAIN_CLASS = "org.neo4j.server.Neo4jCommunity"
START_SECONDS = 300  # recovery after a kill replays the transaction log
PORT_ATTEMPTS = 3


def adopt(layout: Layout) -> bool:
    """Take over a server whose starter was interrupted. False if none is left running."""
    server = process.find(layout)
    if server is None:
        return False
    # Without its log, the home was deleted under it.
    if not layout.log.exists() or "shutdown initiated" in read(layout.log):
        process.end(server)
        return False
    return _await_ready(server, layout)


def _memory() -> int:
    """The host's memory, or a container's share of it."""
    share = read(Path("/sys/fs/cgroup/memory.max")).strip()
    total: int = psutil.virtual_memory().total
    return min(total, int(share)) if share.isdecimal() else total


def launch(runtime: Runtime, layout: Layout) -> None:
    host_bytes = _memory()
    options = settings.jvm_options(host_bytes)
    command = runtime.command(*options, MAIN_CLASS, *process.arguments(layout))
    _configure(layout, host_bytes)
    if layout.unfinished.exists() or not layout.data.exists():
        _initialize(runtime, layout)
    if layout.debug_log.exists():  # so that a failure found in it is this start's
        layout.debug_log.replace(layout.debug_log.with_name("debug.previous.log"))
    for _ in range(PORT_ATTEMPTS):
        if _await_ready(process.spawn(command, layout), layout):
            return
        if "Address already in use" not in read(layout.log):
            break
        _configure(layout, host_bytes)  # the port was taken while Java started
    raise _failure("Neo4j exited while starting", layout.log)


def _configure(layout: Layout, host_bytes: int) -> None:
    last = read(layout.port)
    port = settings.free_port(int(last) if last.isdecimal() and int(last) < 2**16 else 0)
    layout.port.write_text(f"{port}\n")
    layout.conf.parent.mkdir(exist_ok=True)
    layout.conf.write_text(settings.neo4j_conf(port, host_bytes))


def _initialize(runtime: Runtime, layout: Layout) -> None:
    """Begin an empty database. Nobody has had the address of an unfinished one, so it can go."""
    layout.unfinished.touch()
    shutil.rmtree(layout.data, ignore_errors=True)
    if not read(layout.password):
        layout.password.unlink(missing_ok=True)
        layout.password.touch(mode=0o600)
        with layout.password.open("w") as file:
            file.write(secrets.token_hex(24))
            file.flush()
            os.fsync(file.fileno())
    # "@file" makes the tool read the argument from the file, which keeps it out of `ps`.
    command = runtime.command(
        "-XX:TieredStopAtLevel=1",
        *("org.neo4j.cli.AdminTool", "dbms", "set-initial-password", f"@{layout.password.name}"),
    )
    if not process.run(command, layout):
        raise _failure("Neo4j could not set its password", layout.log)


def _await_ready(server: psutil.Process, layout: Layout) -> bool:
    """Wait for the server and record it. False if it exits first."""
    deadline = time.monotonic() + START_SECONDS
    while process.is_alive(server):
        if re.search(r"INFO +Started\.", read(layout.log)):
            _check_database(server, layout)
            layout.unfinished.unlink(missing_ok=True)
            process.record(server, layout)
            return True
        if time.monotonic() > deadline:
            process.end(server)
            raise _failure(f"Neo4j did not start in {START_SECONDS} seconds", layout.log)
        time.sleep(process.POLL_SECONDS)
    return False


def _check_database(server: psutil.Process, layout: Layout) -> None:
    """Neo4j says "Started." even if it could not open its database. Only the debug log tells."""
    if "Failed to start DatabaseId" in read(layout.debug_log):
        process.end(server)
        raise _failure("Neo4j cannot open its database", layout.debug_log)


def _failure(what: str, log: Path) -> UnavailableError:
    return UnavailableError(f"{what}: {telling_line(read(log))} (see {log})")


def telling_line(log: str) -> str:
    r"""The root cause in a Java log, else its first error, else its last line.

    >>> telling_line("ERROR Failed\nCaused by: a.Wrapper: x\nCaused by: b.Full: No space\n  at c")
    'b.Full: No space'
    >>> telling_line("INFO Starting...\n12:00 ERROR Bad setting\nINFO Stopped.")
    'Bad setting'
    >>> telling_line(r'{"level": "ERROR", "message": "No", "stacktrace": "a\nCaused by: b.Torn"}')
    'b.Torn'
    """
    log = "\n".join(map(_as_text, log.splitlines()))
    causes = re.findall(r"^Caused by: (.+)", log, re.MULTILINE)
    errors = re.findall(r'\b(?:ERROR|Error:|Exception in thread "main") +(.+)', log)
    lines: list[str] = causes[-1:] or errors or log.splitlines()[-1:] or ["it logged nothing"]
    return lines[0].strip()[:300]


def _as_text(line: str) -> str:
    """The debug log has a JSON object on each line, and the console's is plain."""
    try:
        entry = json.loads(line)
        return f"{entry['level']} {entry['message']}\n{entry.get('stacktrace', '')}".strip()
    except ValueError, TypeError, KeyError:
        return line
