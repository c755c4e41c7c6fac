"""A data set's rows with an encoder's states of them, as the 8-bit encoder gives them in use."""

from dataclasses import dataclass, fields, replace

import numpy as np

from readlevel.core.arrays import Floats, Ints
from readlevel.core.dataset import Dataset
from readlevel.models.onnx.encoders import Encoder
from readlevel.models.onnx.reader import States
from readlevel.models.onnx.sentences import spelling_of
from readlevel.readers import parse
from readlevel.text.analysis import Analysis, analyse
from readlevel.text.language import get_language
from readlevel.text.spans import locate_chosen
from readlevel.training.fast.rows import Rows, to_rows
from readlevel.training.states import stored_states

# Neighbouring layers say much the same, so this many means of them lose little and fit faster.
_LAYER_GROUPS = 3
_MOST_DRIFTS = 400
_LEAST_WORDS = 4


@dataclass(frozen=True, slots=True)
class StateRows(Rows):
    """`states` is (rows, groups of layers × width).

    Each row of `drifts` is how far the states of one sentence move when it is taken out of its
    text, which is the row that `drift_rows` names. A corpus of sentences has none.
    """

    states: np.ndarray
    drifts: np.ndarray
    drift_rows: Ints


@dataclass(frozen=True, slots=True)
class Sample:
    """Sentences with their states in their texts. `owners` has the row of each one's text."""

    sentences: StateRows
    owners: Ints


def require_states(corpus: Rows) -> StateRows:
    assert isinstance(corpus, StateRows)
    return corpus


def with_states(rows: Rows, encoder: Encoder) -> StateRows:
    analysis = _analysed(rows.dataset)
    states = stored_states(encoder, analysis)
    plain = _joined(rows, _grouped(states.documents))
    if rows.unit == "sentence":
        return plain
    sentences, in_text, owners = _sample(rows.dataset, analysis, states, _MOST_DRIFTS)
    alone = _grouped(stored_states(encoder, _analysed(sentences)).documents)
    return replace(plain, drifts=in_text - alone, drift_rows=owners)


def sample_sentences(dataset: Dataset, encoder: Encoder, count: int) -> Sample:
    analysis = _analysed(dataset)
    states = stored_states(encoder, analysis)
    sentences, in_text, owners = _sample(dataset, analysis, states, count)
    return Sample(_joined(to_rows(sentences, analysis.language), in_text), owners)


def weights_by_layer(weights: Floats, depth: int) -> Floats:
    """(depth, width): the weights that give the same score from the layers before grouping."""
    grouping = _grouping(depth)
    by_layer: Floats = grouping.T @ weights.reshape(len(grouping), -1)
    return by_layer


def _grouping(depth: int) -> Floats:
    """(groups, depth): each row takes the mean of some neighbouring layers."""
    groups = np.array_split(np.eye(depth), min(_LAYER_GROUPS, depth))
    return np.array([layers.mean(axis=0) for layers in groups])


def _grouped(states: np.ndarray) -> np.ndarray:
    grouping = _grouping(states.shape[1]).astype(np.float32)
    grouped: np.ndarray = grouping @ np.asarray(states, np.float32)
    return grouped.reshape(len(states), -1)


def _analysed(dataset: Dataset) -> Analysis:
    return analyse(dataset.documents, get_language(str(dataset.language)))


def _joined(rows: Rows, states: np.ndarray) -> StateRows:
    parts = {field.name: getattr(rows, field.name) for field in fields(Rows)}
    return StateRows(**parts, states=states, drifts=states[:0], drift_rows=np.zeros(0, np.intp))


def _sample(
    dataset: Dataset, analysis: Analysis, states: States, count: int
) -> tuple[Dataset, np.ndarray, Ints]:
    """Some sentences, their states, and the row of each one's text."""
    usable = np.flatnonzero((states.tokens > 0) & (analysis.sentence_words >= _LEAST_WORDS))
    chosen = np.sort(np.random.default_rng(0).permutation(usable)[:count])
    owners = analysis.sentence_documents[chosen]
    examples = [
        replace(dataset.examples[owner], document=parse(spelling_of(sentence.text)))
        for owner, sentence in zip(owners, locate_chosen(analysis, chosen), strict=True)
    ]
    sentences = replace(dataset, examples=examples, unit="sentence")
    return sentences, _grouped(states.means[states.rows[chosen]]), owners
