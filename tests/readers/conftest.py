import pytest


@pytest.fixture
def write(tmp_path):
    """Writes text or bytes to a file, exactly, and returns its path."""

    def write(content, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write
