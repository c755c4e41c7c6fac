"""Extra German sentences from the lexica corpus, scored by their source and their length.

Asghari & Hewett (2022) give no formula for this, so the bands are ours.
"""

from dataclasses import replace

import numpy as np

from readlevel.core.arrays import Floats
from readlevel.core.dataset import Dataset, Example
from readlevel.core.scale import COMPLEXITY, Scale
from readlevel.corpora.folds import check_seed
from readlevel.corpora.public.loading import load_corpus
from readlevel.readers import parse
from readlevel.text.analysis import analyse
from readlevel.text.language import get_language
from readlevel.text.spans import locate_chosen

CORPUS = "lexica"
LANGUAGE = "de"

# The scores of each level run from one of these to the next.
_BANDS = (1, 7 / 3, 14 / 3, 7)
_SHORT_AND_LONG = (1, 99)


def stretched(levels: Floats, words: Floats) -> Floats:
    """Scores from 1 to 7 for sentences of levels 1 to 3: the longer, the higher in their band."""
    scores = np.zeros(len(levels))
    for level in np.unique(levels).astype(int).tolist():
        rows = levels == level
        lengths = np.percentile(words[rows], _SHORT_AND_LONG)
        scores[rows] = np.interp(words[rows], lengths, _BANDS[level - 1 : level + 1])
    return scores


def lexica_sentences(count: int, scale: Scale = COMPLEXITY, *, seed: int = 0) -> Dataset:
    """A random `count` of its sentences, with 1 and 7 moved to the ends of `scale`."""
    check_seed(seed)
    articles = load_corpus(CORPUS)
    analysis = analyse(articles.documents, get_language(LANGUAGE))
    owners = analysis.sentence_documents
    scores = stretched(np.array(articles.values)[owners], analysis.sentence_words.astype(float))
    scores = np.interp(scores, (COMPLEXITY.low, COMPLEXITY.high), (scale.low, scale.high))
    chosen = np.sort(np.random.default_rng(seed).permutation(len(scores))[:count])
    examples = [
        Example(parse(sentence.text, "txt"), float(scores[number]), article.group, article.where)
        for number, sentence in zip(chosen, locate_chosen(analysis, chosen), strict=True)
        for article in [articles.examples[owners[number]]]
    ]
    return replace(articles, scale=scale, examples=examples, unit="sentence")
