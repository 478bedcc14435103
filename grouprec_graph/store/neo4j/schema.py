"""The constraints and indexes."""

import time

from neo4j.exceptions import ClientError

from grouprec_graph.core.errors import UnavailableError
from grouprec_graph.store.neo4j.connection import Connection, statement

SECONDS = 600  # for a new index to take in the nodes that exist


def prepare(connection: Connection) -> None:
    """Create those that are missing, and wait until they can be used."""
    text = statement("schema").partition("\n")[2]
    wanted = {line.split()[2]: line for line in text.split(";")}
    deadline = time.monotonic() + SECONDS
    while True:
        states = {row[0]: row[1] for row in connection.read_latest("schema_ready")}
        if all(states.get(name) == "ONLINE" for name in wanted):
            return
        if "FAILED" in states.values() or time.monotonic() > deadline:
            raise UnavailableError(f"Neo4j's indexes did not come online: {states}.")
        _create(connection, [line for name, line in wanted.items() if name not in states])
        time.sleep(0.05)


def _create(connection: Connection, statements: list[str]) -> None:
    with connection.session() as session:
        try:
            session.execute_write(lambda work: [work.run(one).consume() for one in statements])
        except ClientError as error:
            if "AlreadyExists" not in error.code:  # else another process was quicker
                raise
