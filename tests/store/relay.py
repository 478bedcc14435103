"""A TCP relay to the tests' Neo4j that fails as a frozen server, a gateway or a cluster does."""

import socket
import socketserver
import threading
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit


class Relay:
    def __init__(self):
        self.uri = None
        self.passing = threading.Event()  # bytes pass only while it is set
        self.passing.set()
        self.refusing = False  # whether connections are closed as soon as they speak
        self.epoch = 0  # raise it, and the open connections swallow all that is sent


@contextmanager
def relay(uri):
    target, state = urlsplit(uri), Relay()

    def pump(source, sink, epoch):
        with suppress(OSError):
            while (data := source.recv(65536)) and not state.refusing:
                state.passing.wait()
                if epoch == state.epoch:
                    sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            with socket.create_connection((target.hostname, target.port or 7687)) as neo4j:
                there = self.request, neo4j, state.epoch
                threading.Thread(target=pump, args=there, daemon=True).start()
                pump(neo4j, self.request, state.epoch)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        state.uri = f"bolt://127.0.0.1:{server.server_address[1]}"
        try:
            yield state
        finally:
            state.passing.set()
            server.shutdown()
