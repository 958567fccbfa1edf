import pytest

import semsim


@pytest.fixture(autouse=True)
def no_real_downloads(monkeypatch, tmp_path):
    """The mirror has a scheme that nothing can fetch, unless a test starts a server."""
    monkeypatch.setenv("SEMSIM_MIRROR", "nowhere://")
    monkeypatch.setenv("SEMSIM_DATA", str(tmp_path / "data"))


@pytest.fixture
def save(tmp_path):
    def write(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write


@pytest.fixture
def prepared(tmp_path_factory):
    """The text that `semsim.prepare` writes."""

    def run(corpus, **options):
        out = tmp_path_factory.mktemp("out") / "prepared.txt"
        semsim.prepare(corpus, out, **options)
        return out.read_text(encoding="utf-8")

    return run
