"""`db status` on a real server whose process lives while its database does not work."""

import psutil
import pytest
from neo4j.exceptions import Neo4jError

from grouprec_graph.cli import private_db
from tests.runtime.local_db.support import query

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not psutil.LINUX, reason="it uses prlimit")]


def test_a_hang_and_a_disk_error_are_told(command, private_server, monkeypatch):
    def status(patience=120):
        monkeypatch.setattr(private_db, "ANSWER_SECONDS", patience)
        facts = command("db status --format json").json
        assert facts["running"] and facts["healthy"] == (facts["problem"] is None)
        return facts["problem"]

    monkeypatch.setenv("GROUPREC_GRAPH_HOME", str(private_server.home))
    address = private_server.start(download=False)
    jvm = psutil.Process(private_server.status().pid)
    assert status() is None
    assert query(address, "MATCH (n) RETURN count(n)") == [0]

    jvm.suspend()
    assert "did not answer within" in status(patience=1)
    jvm.resume()
    assert status() is None

    limits = jvm.rlimit(psutil.RLIMIT_FSIZE)
    jvm.rlimit(psutil.RLIMIT_FSIZE, (1, limits[1]))  # no file may grow, as on a full disk
    with pytest.raises(Neo4jError):
        query(address, "CREATE (:Lost)")
    jvm.rlimit(psutil.RLIMIT_FSIZE, limits)
    assert "refused the request" in status()

    private_server.stop()
    private_server.start(download=False)
    assert status() is None
