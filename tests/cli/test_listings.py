import hashlib
import re
import threading
from dataclasses import fields, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from readlevel import load
from readlevel.cli import fetching, models
from readlevel.core.errors import ModelError
from readlevel.corpora import CORPORA, store
from readlevel.models.best import BestModel
from readlevel.models.ensemble import EnsembleModel, Member
from readlevel.models.onnx import runtime
from readlevel.models.store import BUNDLED, bundled_names, save
from readlevel.text.parsing import pipelines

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


@pytest.fixture
def best(tiny_encoder, tmp_path, monkeypatch):
    """A bundled model, tiny-best, whose encoder is not yet fetched."""
    fast = load("en-open")
    parts = {field.name: getattr(fast, field.name) for field in fields(fast)}
    parts["info"] = replace(fast.info, name="tiny-best")
    model = BestModel(**parts, encoder=tiny_encoder, state_weights=np.full((2, 3, 32), 0.01))
    save(model, "# Card\n", tmp_path / "tiny-best")
    monkeypatch.setenv("READLEVEL_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(models, "bundled_names", lambda: ["tiny-best"])
    return model


def test_a_model_scores_once_it_is_fetched_and_until_it_is_damaged(command, best):
    def score():
        return command("score", "-", "--model", "tiny-best", stdin="The dog ran to the house.")

    advice = "Run: readlevel models fetch tiny-best"
    for state in ("not fetched", "damaged"):
        assert f"{state}. {advice}" in command("models").out
        assert (score().status, advice in score().err) == (2, True)
        status, _, err = command("models", "fetch", "tiny-best")
        assert (status, err.endswith("tiny-best is ready, and scores offline.\n")) == (0, True)
        assert re.search(r"State +ready", command("models").out)
        assert score().status == 0
        (best.encoder.folder / "encoder.weights").write_bytes(b"")


def test_an_ensemble_fetches_for_its_members(command, best, tmp_path):
    ensemble = EnsembleModel(best.info, best.calibration, (Member("best", best, 1.0),), 1.0)
    save(ensemble, "# Card\n", tmp_path / "ensemble")
    assert command("models", "fetch", "ensemble").status == 0
    assert best.encoder.state() == "ready"


def test_every_name_is_checked_before_anything_is_fetched(command, best):
    status, _, err = command("models", "fetch", "tiny-best", "en-bset")
    assert (status, best.encoder.state()) == (2, "missing")
    assert "There is no 'en-bset' to fetch" in err
    assert "de_core_news_sm" in command("models", "fetch").err


def test_one_failed_fetch_does_not_stop_the_others(command, best, monkeypatch):
    asked = []

    def install(languages, say):
        asked.extend(language.code for language in languages)
        raise ModelError("No connection.")

    monkeypatch.setattr(fetching, "install_pipelines", install)
    status, _, err = command("models", "fetch", "spacy", "de_core_news_sm", "tiny-best")
    assert (status, err.count("No connection."), best.encoder.state()) == (2, 3, "ready")
    assert sorted(asked) == ["de", "en", "zh"]


def test_the_listing_names_what_is_not_installed(command, best, monkeypatch):
    monkeypatch.setattr(runtime, "find_spec", lambda _: None)
    monkeypatch.setattr(pipelines, "installed_version", lambda _: None)
    out = " ".join(command("models").out.split())
    assert 'pip install ".[best]", then: readlevel models fetch tiny-best' in out
    assert "en_core_web_sm not fetched. Run: readlevel models fetch en_core_web_sm" in out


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
