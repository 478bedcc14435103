"""A real Neo4j 5.26, in a home laid out and started as grouprec-graph 0.1.0 did it.

Nothing here follows the package's own way of starting a server, since that moves on.
"""

import secrets
import subprocess
import threading
from pathlib import Path

import psutil

from grouprec_graph.core.address import Address
from grouprec_graph.core.progress import SILENT
from grouprec_graph.runtime.local_db import files, jars, java, settings
from tests.runtime.local_db.support import wait_until

VERSION = "5.26.30"
CONF = """\
server.bolt.listen_address=127.0.0.1:{port}
server.bolt.advertised_address=127.0.0.1:{port}
server.http.enabled=false
dbms.usage_report.enabled=false
server.bolt.telemetry.enabled=false
dbms.security.allow_csv_import_from_file_urls=false
server.memory.pagecache.size=512m
db.tx_log.preallocate=false
db.tx_log.rotation.size=32M
db.tx_log.rotation.retention_policy=keep_none
internal.dbms.bolt.netty_server_shutdown_quiet_period=0
"""


def command(cache):
    """The start of a command line for one of its classes. What is lacking is downloaded."""
    lib, pinned = cache / f"neo4j-{VERSION}", jars.pinned(Path(__file__).with_name("jars-5.26.txt"))
    with files.locked(cache / "neo4j.lock", SILENT):
        jars.fetch(jars.lacking(pinned, lib), lib, SILENT)
        executable = java.find(cache) or java.fetch(cache, SILENT)
    opened = ("java.nio", "java.io", "sun.nio.ch")
    opens = [f"--add-opens=java.base/{name}=ALL-UNNAMED" for name in opened]
    return [executable, *opens, "-cp", lib / "*", "-Xmx1g", "-XX:+UseSerialGC"]


def start(server):
    """Make the home of a `LocalServer` and run 5.26 in it. Gives the address and the process."""
    root, port, password = server.home / "neo4j", settings.free_port(0), secrets.token_hex(24)
    line, log = command(server.cache), root / "console.log"
    (root / "conf").mkdir(parents=True)
    (root / "conf" / "neo4j.conf").write_text(CONF.format(port=port))
    (root / "port").write_text(f"{port}\n")
    (root / "password").write_text(password)
    with log.open("wb") as output:
        environment = java.environment() | {"NEO4J_HOME": str(root)}
        how = {"cwd": root, "env": environment, "stdout": output, "stderr": output}
        tool = ["-XX:TieredStopAtLevel=1", "org.neo4j.cli.AdminTool", "dbms"]
        subprocess.run([*line, *tool, "set-initial-password", "@password"], check=True, **how)
        line += ["org.neo4j.server.CommunityEntryPoint", f"--home-dir={root}"]
        child = subprocess.Popen([*line, f"--config-dir={root / 'conf'}", "--console-mode"], **how)
    process = psutil.Process(child.pid)
    threading.Thread(target=child.wait, daemon=True).start()
    wait_until(lambda: "Started." in log.read_text() or child.returncode is not None, 300)
    assert child.returncode is None, log.read_text()
    (root / "pid").write_text(f"{process.pid} {process.create_time()}\n")
    return Address(f"bolt://127.0.0.1:{port}", password=password, database="neo4j"), process
