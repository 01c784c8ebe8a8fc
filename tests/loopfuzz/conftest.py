import pytest


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes files in an empty current folder."""
    monkeypatch.chdir(tmp_path)

    def write(name, *texts):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(texts), encoding="utf-8")
        return name

    return write
