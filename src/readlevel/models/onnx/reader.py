"""The mean hidden states of documents and of their sentences, from one pass of an encoder."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from readlevel.core.arrays import Ints
from readlevel.core.errors import ModelError
from readlevel.models.onnx.encoders import Encoder
from readlevel.models.onnx.runtime import Session, layer_output, require
from readlevel.models.onnx.sentences import Passage, SentenceSplitter, spelling_of
from readlevel.models.store import TOKENIZER
from readlevel.text.analysis import Analysis
from readlevel.text.spans import locate_sentences


@dataclass(frozen=True, slots=True, eq=False)
class States:
    """Means over tokens, without the special ones, as (rows, layers, width) in float16.

    `documents` has a row a document. Sentence `s` has the row `rows[s]` of `means`, and is the
    mean of `tokens[s]` tokens. A sentence that was not read has no tokens, and a row of zeros.
    """

    documents: np.ndarray
    means: np.ndarray
    rows: Ints
    tokens: Ints

    @property
    def sentences(self) -> np.ndarray:
        """A row a sentence."""
        of_each: np.ndarray = self.means[self.rows]
        return of_each


class Reader:
    """Opens the encoder on first use. `model` is the name that `readlevel models fetch` takes."""

    def __init__(self, encoder: Encoder, layers: Sequence[int], model: str) -> None:
        if not layers or not all(0 <= layer <= encoder.depth for layer in layers):
            raise ValueError(f"an encoder of depth {encoder.depth} has no layers {list(layers)}")
        self.encoder, self.layers, self._model = encoder, tuple(layers), model
        self._opened: tuple[Session, SentenceSplitter] | None = None
        self._opening = threading.Lock()
        # A report asks for its document and then for its sentences.
        self._remembered: WeakKeyDictionary[Analysis, States] = WeakKeyDictionary()

    def open(self) -> tuple[Session, SentenceSplitter]:
        """Raises an error that names the command to run, unless the encoder is ready."""
        with self._opening:
            if self._opened is None:
                require(self._model, "onnxruntime", "tokenizers")
                self._check()
                folder = self.encoder.folder
                splitter = SentenceSplitter((folder / TOKENIZER).read_text("utf-8"))
                self._opened = Session(folder), splitter
            return self._opened

    def read(self, analysis: Analysis) -> States:
        if (states := self._remembered.get(analysis)) is None:
            states = self._remembered[analysis] = self.read_sentences(sentences_of(analysis))
        return states

    def read_sentences(
        self, documents: Sequence[Sequence[str]], most_windows: int | None = None
    ) -> States:
        """To save time in training, `most_windows` reads only that many, evenly spaced."""
        width = self.open()[0].width
        shape = (len(self.layers), width)
        of_documents = np.zeros((len(documents), *shape), np.float16)
        means, tokens = [np.zeros((1, *shape), np.float16)], [np.zeros(0, np.intp)]
        rows, taken = tokens.copy(), 1
        for number, sentences in enumerate(documents):
            # A repeated sentence is read once, as an encoder finds a second copy easy.
            places = {text: place for place, text in enumerate(dict.fromkeys(sentences))}
            copies = np.array([places[text] for text in sentences], np.intp)
            sums, counts = self._sums(list(places), shape, most_windows)
            times = np.bincount(copies, minlength=len(places))
            of_documents[number] = np.einsum("s,slw->lw", times, sums) / max(1, times @ counts)
            is_read = counts > 0
            means.append((sums[is_read] / counts[is_read, None, None]).astype(np.float16))
            rows.append(np.where(is_read, taken + np.cumsum(is_read) - 1, 0)[copies])
            tokens.append(counts[copies])
            taken += len(means[-1])
        return States(of_documents, *map(np.concatenate, (means, rows, tokens)))

    def _sums(
        self, sentences: Sequence[str], shape: tuple[int, int], most_windows: int | None
    ) -> tuple[np.ndarray, Ints]:
        session, splitter = self.open()
        sums = np.zeros((len(sentences), *shape), np.float32)
        counts = np.zeros(len(sentences), np.intp)
        outputs = list(map(layer_output, self.layers))
        for passage in _spaced(splitter.passages(sentences), most_windows):
            layers = session.run(passage.window, outputs)
            hidden = np.stack([layer[0] for layer in layers])
            for place, sentence in enumerate(passage.sentences):
                start, end = passage.bounds[place : place + 2]
                sums[sentence] += hidden[:, start:end].sum(axis=1)
                counts[sentence] += end - start
        return sums, counts

    def _check(self) -> None:
        command = f"Run: readlevel models fetch {self._model}"
        state = self.encoder.state()
        if state == "missing":
            raise ModelError(
                f"{self._model} needs the encoder {self.encoder.name}, which has not been "
                f"downloaded. {command}"
            )
        if state == "damaged":
            raise ModelError(
                f"The encoder of {self._model} in {self.encoder.folder} is damaged. {command}"
            )


def sentences_of(analysis: Analysis) -> list[list[str]]:
    """Each document's sentences, as an encoder reads them."""
    return [
        [spelling_of(sentence.text) for sentence in locate_sentences(document, analysis.language)]
        for document in analysis.documents
    ]


def _spaced(passages: list[Passage], most: int | None) -> list[Passage]:
    if most is None or len(passages) <= most:
        return passages
    return [passages[(2 * number + 1) * len(passages) // (2 * most)] for number in range(most)]
