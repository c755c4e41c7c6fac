"""An encoder's states of a corpus, kept on disk: they take minutes, and a head takes seconds."""

import hashlib
import json
from pathlib import Path

import numpy as np

from readlevel.core.drafts import draft_in
from readlevel.models.onnx.encoders import Encoder, cache_folder
from readlevel.models.onnx.preparing import prepare
from readlevel.models.onnx.reader import Reader, States, sentences_of
from readlevel.models.onnx.sentences import WINDOW_TOKENS
from readlevel.text.analysis import Analysis


def stored_states(encoder: Encoder, analysis: Analysis) -> States:
    """Of the layers from 1 to the encoder's depth, mapped from disk. Fetches the encoder."""
    sentences = sentences_of(analysis)
    key = hashlib.sha256(json.dumps([WINDOW_TOKENS, sentences]).encode())
    folder = cache_folder() / "states" / encoder.folder.name / key.hexdigest()[:16]
    if not folder.is_dir():
        prepare(encoder)
        reader = Reader(encoder, range(1, encoder.depth + 1), encoder.name)
        _store(reader.read_sentences(sentences), folder)
    return States(*(np.load(folder / f"{name}.npy", mmap_mode="r") for name in States.__slots__))


def _store(states: States, folder: Path) -> None:
    with draft_in(folder.parent) as draft:
        draft.mkdir(parents=True)
        for name in States.__slots__:
            np.save(draft / f"{name}.npy", getattr(states, name))
        if not folder.exists():
            draft.rename(folder)
