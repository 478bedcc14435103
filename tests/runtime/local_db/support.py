import time
from contextlib import contextmanager

from neo4j import GraphDatabase

from grouprec_graph.core.progress import Progress


class Recorder(Progress):
    def __init__(self):
        self.notes, self.totals, self.done = [], [], 0

    def note(self, text):
        self.notes.append(text)

    @contextmanager
    def task(self, label, total=None):
        self.totals.append(total)
        yield self._advance

    def _advance(self, amount):
        self.done += amount


def query(address, cypher):
    """The first column, asked once: the driver's retries would hide a server that is not ready."""
    with (
        GraphDatabase.driver(address.uri, auth=(address.username, address.password)) as driver,
        driver.session(database=address.database) as session,
    ):
        return session.run(cypher).value()


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError("the condition never held")
        time.sleep(0.02)
    return result
