"""Readers and writers that run beside a test."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

WAITING = """
SHOW TRANSACTIONS YIELD status WHERE status STARTS WITH 'Blocked' RETURN count(*)
"""


@contextmanager
def repeating(step, pause=0.0):
    """Call `step` in a thread until the block ends, and once after. Yields the list of results."""
    results, stop = [], threading.Event()

    def loop():
        while not stop.wait(pause):
            results.append(step())
        results.append(step())

    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(loop)
        try:
            yield results
        finally:
            stop.set()
            running.result()


def await_blocked(cypher, otherwise=bool):
    """Return once some transaction waits for a lock, or `otherwise()` holds."""
    deadline = time.monotonic() + 120
    while not (otherwise() or cypher(WAITING)[0][0]):
        assert time.monotonic() < deadline, "nobody came to wait"
        time.sleep(0.01)
