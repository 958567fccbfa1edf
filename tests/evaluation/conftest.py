import pytest


@pytest.fixture
def write(tmp_path):
    """Saves text byte for byte, and gives its path."""

    def save(text, name="set.txt", encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(text.encode(encoding))
        return path

    return save
