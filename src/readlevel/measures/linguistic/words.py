"""The features of length and vocabulary. They count words as the rest of readlevel does."""

from functools import cache

import numpy as np

from readlevel.core.arrays import Bools, Floats
from readlevel.core.word_tables import read_table
from readlevel.measures.linguistic.rows import Rows, ratio
from readlevel.text.analysis import Analysis
from readlevel.text.language import Language
from readlevel.text.parsing.parser import get_parser

UNLISTED_RANK = 50_000


def word_features(analysis: Analysis, words: Rows, sentences: Floats) -> dict[str, Floats]:
    stop_words = get_parser(analysis.language).stop_words
    is_content = np.array([token.key not in stop_words for token in analysis.vocabulary], bool)
    listed = _falling_zipfs(analysis.language)
    ranks = 1 + np.searchsorted(-listed, -analysis.zipf)
    lengths = length_features(
        words.sizes, words.total(analysis.letters), words.total(analysis.syllables), sentences
    )
    return {
        **lengths,
        **flesch_features(lengths["words_per_sentence"], lengths["syllables_per_word"]),
        **rarity_features(words, np.log1p(ranks), is_content[analysis.word_ids]),
    }


def length_features(
    words: Floats, characters: Floats, syllables: Floats, sentences: Floats
) -> dict[str, Floats]:
    return {
        "words": words,
        "characters": characters,
        "syllables": syllables,
        "words_per_sentence": ratio(words, sentences),
        "characters_per_sentence": ratio(characters, sentences),
        "syllables_per_sentence": ratio(syllables, sentences),
        "characters_per_word": ratio(characters, words),
        "syllables_per_word": ratio(syllables, words),
    }


def flesch_features(sentence_words: Floats, word_syllables: Floats) -> dict[str, Floats]:
    return {
        "flesch_reading_ease": 206.835 - 1.015 * sentence_words - 84.6 * word_syllables,
        "flesch_kincaid_grade": 0.39 * sentence_words + 11.8 * word_syllables - 15.59,
    }


def rarity_features(words: Rows, rarities: Floats, is_content: Bools) -> dict[str, Floats]:
    content = words.only(is_content)
    quartile = content.quantile(rarities[is_content], 0.75)
    return {
        "rarest_word": words.maximum(rarities),
        "mean_rarity": words.mean(rarities),
        "lexical_complexity": np.where(content.sizes > 0, quartile, np.log1p(UNLISTED_RANK)),
    }


@cache
def _falling_zipfs(language: Language) -> Floats:
    zipfs = read_table(language.folder / "frequencies.txt.gz", float).values()
    return np.sort(np.fromiter(zipfs, np.float64))[::-1][: UNLISTED_RANK - 1]
