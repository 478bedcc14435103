"""The server's port, memory and `neo4j.conf`."""

import socket

HOST = "127.0.0.1"


def free_port(preferred: int) -> int:
    """The preferred port if it is free, else any free one."""
    try:
        probe = socket.create_server((HOST, preferred))
    except OSError:
        probe = socket.create_server((HOST, 0))
    with probe:
        return int(probe.getsockname()[1])


def heap_megabytes(host_bytes: int) -> int:
    """A quarter of the host's memory up to 1 GB, and 2 GB on a big host.

    >>> [heap_megabytes(gigabytes * 2**30) for gigabytes in (1, 2, 8, 16, 512)]
    [384, 512, 1024, 2048, 2048]
    """
    host = host_bytes // 2**20
    return 2048 if host >= 15_000 else min(max(host // 4, 384), 1024)


def page_cache_megabytes(host_bytes: int) -> int:
    """An eighth of the host's memory, up to 2 GB. Neo4j takes it only as the data grows.

    >>> [page_cache_megabytes(gigabytes * 2**30) for gigabytes in (1, 8, 512)]
    [128, 1024, 2048]
    """
    return min(max(host_bytes // 2**20 // 8, 64), 2048)


def jvm_options(host_bytes: int) -> list[str]:
    return [
        f"-Xmx{heap_megabytes(host_bytes)}m",
        f"-Xmn{heap_megabytes(host_bytes) // 3}m",  # a small young generation slows loads
        "-XX:+UseSerialGC",  # with a heap this small, it spends less CPU than the default
        "-XX:+ExitOnOutOfMemoryError",  # the next command restarts it, which a hung one prevents
    ]


def neo4j_conf(port: int, host_bytes: int) -> str:
    return f"""\
# Written at each start. Changes to this file are lost.
server.bolt.listen_address={HOST}:{port}
server.bolt.advertised_address={HOST}:{port}
server.http.enabled=false
dbms.usage_report.enabled=false
server.fleet_discovery.enabled=false
dbms.fleet_manager.enabled=false
server.bolt.telemetry.enabled=false
dbms.security.allow_csv_import_from_file_urls=false
server.memory.pagecache.size={page_cache_megabytes(host_bytes)}m
db.tx_log.preallocate=false
db.tx_log.rotation.size=32M
db.tx_log.rotation.retention_policy=keep_none
# By default a stop idles for ten seconds after the databases have closed.
internal.dbms.bolt.netty_server_shutdown_quiet_period_duration=0s
"""
