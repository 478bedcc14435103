from tests.store.fixtures import club, cypher, database, either_way, name, names, on_nodes  # noqa: F401
