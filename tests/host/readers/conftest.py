import pytest

from thinwire.readers import read


@pytest.fixture
def load(tmp_path):
    """Write a file with exactly this content, and read it."""

    def load(name, content, **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read(path, **options)

    return load
