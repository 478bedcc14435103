from tests.store.fixtures import club, cypher, database, name, names  # noqa: F401
