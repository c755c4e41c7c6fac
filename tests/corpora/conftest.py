import hashlib

import pytest

from readlevel.corpora import store


@pytest.fixture
def pin(tmp_path, monkeypatch):
    """Start from an empty store, and let a test pin files of its own in a corpus's place."""
    manifests = tmp_path / "manifests"
    manifests.mkdir()
    monkeypatch.setattr(store, "MANIFESTS", manifests)
    monkeypatch.setenv("READLEVEL_CORPORA", str(tmp_path / "store"))

    def pin(folder, files):
        lines = [
            f"{path}\t{len(content)}\t{hashlib.sha256(content).hexdigest()}\n"
            for path, content in files.items()
        ]
        (manifests / f"{folder}.tsv").write_text("".join(lines), encoding="utf-8")
        return tmp_path / "store" / folder

    return pin


@pytest.fixture
def install(pin):
    """Pin files, given as text or bytes, and put them in the store."""

    def install(folder, files):
        files = {
            path: content.encode() if isinstance(content, str) else content
            for path, content in files.items()
        }
        place = pin(folder, files)
        for path, content in files.items():
            (place / path).parent.mkdir(parents=True, exist_ok=True)
            (place / path).write_bytes(content)
        return place

    return install
