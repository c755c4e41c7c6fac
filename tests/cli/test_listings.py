import hashlib
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from readlevel import load
from readlevel.corpora import CORPORA, store
from readlevel.models.store import BUNDLED, bundled_names

FILES = {
    "train/1/a.txt": "小猫在睡觉。".encode(),
    "train/1/b.txt": "小狗在门口睡觉。".encode(),
    "test/9/c.txt": "雨下了整整一夜。".encode(),
}


def test_models_are_listed_with_their_scales_and_terms(command):
    status, out, _ = command("models")
    assert status == 0
    for name in bundled_names():
        assert f"{name}  " in out
        assert load(name).info.terms in " ".join(out.split())
    assert "en-fast  English, the default" in out
    assert "cefr (A1 to C2)" in out


def test_a_models_card_is_shown(command):
    assert command("models", "en-open").out == (BUNDLED / "en-open/README.md").read_text("utf-8")
    assert command("models", "en-none").status == 2


class Mirror(BaseHTTPRequestHandler):
    def do_GET(self):
        content = FILES.get("/".join(self.path.split("/")[-3:]))
        self.send_response(200 if content else 404)
        self.end_headers()
        self.wfile.write(content or b"")

    def log_message(self, *arguments):
        pass


@pytest.fixture
def mirror(tmp_path, monkeypatch, files):
    """Serves a small corpus in the place of cmer, and nothing for ctrdg."""
    pins = "".join(
        f"{path}\t{len(content)}\t{hashlib.sha256(content).hexdigest()}\n"
        for path, content in FILES.items()
    )
    files({"pins/cmer.tsv": pins, "pins/ctrdg.tsv": "absent.txt\t1\t0\n"})
    monkeypatch.setattr(store, "MANIFESTS", tmp_path / "pins")
    monkeypatch.setenv("READLEVEL_CORPORA", str(tmp_path / "store"))
    monkeypatch.setenv("no_proxy", "*")
    with ThreadingHTTPServer(("127.0.0.1", 0), Mirror) as server:
        monkeypatch.setenv("READLEVEL_CORPORA_URL", f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield
        server.shutdown()


def test_every_corpus_is_listed_with_its_terms(command, tmp_path, monkeypatch):
    monkeypatch.setenv("READLEVEL_CORPORA", str(tmp_path))
    out = command("corpora").out
    for corpus in CORPORA.values():
        assert corpus.terms in out
        assert f"readlevel corpora fetch {corpus.name}\n" in out


@pytest.mark.usefixtures("mirror")
def test_a_fetched_corpus_shows_its_texts_and_lengths(command):
    status, out, err = command("corpora", "fetch", "ctrdg", "cmer")
    assert (status, out) == (2, "")
    assert "404" in err
    assert "66/66 bytes" in err
    assert "research only" in err
    rows = re.findall(r"^ +(\d+) +(\d+) +(\d+)$", command("corpora", "cmer").out, re.MULTILINE)
    assert rows == [("1", "2", "6"), ("9", "1", "7")]


@pytest.mark.usefixtures("mirror")
@pytest.mark.parametrize("names", [[], ["cmer", "nonesuch"]])
def test_a_wrong_name_fetches_nothing(command, tmp_path, names):
    status, _, err = command("corpora", "fetch", *names)
    assert (status, (tmp_path / "store").exists()) == (2, False)
    assert "cambridge" in err
