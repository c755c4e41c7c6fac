"""The German features as the code of Asghari & Hewett (2022) computes them, faults included.

Their frequency ranks came from fastText's vectors. wordfreq's list stands in for those.
"""

from collections.abc import Callable
from functools import cache

import numpy as np

from readlevel.core.arrays import Floats
from readlevel.core.errors import MissingExtraError, UsageError
from readlevel.measures.linguistic.rows import Rows, ratio
from readlevel.measures.linguistic.syntax import flag, syntax_features
from readlevel.measures.linguistic.words import (
    UNLISTED_RANK,
    flesch_features,
    length_features,
    rarity_features,
)
from readlevel.text.language import Language
from readlevel.text.memo import Memo
from readlevel.text.parsing.grammar import get_grammar
from readlevel.text.parsing.parse import Parse


def require_published(language: Language) -> None:
    if not get_grammar(language).published:
        raise UsageError(
            f"The published features are for German. For {language.name}, use the corrected ones."
        )
    _word_tables(language)


def published_features(parse: Parse, language: Language) -> dict[str, Floats]:
    """One row for each text of the parse."""
    grammar = get_grammar(language)
    rules = {**grammar.tokens, **grammar.published}
    tokens = Rows(parse.bounds)
    features = syntax_features(parse, tokens, rules)
    last_sentences = np.cumsum(features["sentences"])[tokens.owners]
    in_last_sentence = np.cumsum(parse.opens_sentence) == last_sentences
    subjects = (parse.subtrees.depths == 1) & parse.matching(rules["root_has_subject"])
    return {
        **features,
        "clauses": tokens.mean(parse.matching(rules["clauses"])),
        "root_has_subject": flag(tokens, subjects & in_last_sentence),
        **_word_features(parse, tokens, features["sentences"], language),
    }


def _word_features(
    parse: Parse, tokens: Rows, sentences: Floats, language: Language
) -> dict[str, Floats]:
    count_pieces, rank_of = _word_tables(language)
    spellings = parse.spellings()
    syllables = tokens.total(np.array(list(map(count_pieces, spellings)), np.float64))
    characters = np.array([len(text.strip()) for text in parse.texts], np.float64)
    is_word = ~parse.is_punctuation
    words = tokens.only(is_word)
    ranks = np.array([rank_of.get(each.casefold(), UNLISTED_RANK) for each in spellings])[is_word]
    is_listed_content = (ranks < UNLISTED_RANK) & ~parse.is_stop_word[is_word]
    return {
        **length_features(tokens.sizes, characters, syllables, sentences),
        **flesch_features(words.sizes, ratio(syllables, words.sizes)),
        **rarity_features(words, np.log1p(ranks), is_listed_content),
    }


@cache
def _word_tables(language: Language) -> tuple[Callable[[str], int], dict[str, int]]:
    try:
        import pyphen
        import wordfreq
    except ImportError as error:
        raise MissingExtraError("The published features", "replicate") from error
    hyphenate = pyphen.Pyphen(lang=language.code).inserted
    pieces = Memo(lambda word: len(hyphenate(word).split("-")))
    listed = wordfreq.top_n_list(language.code, UNLISTED_RANK - 1)
    return pieces.__getitem__, {word: rank for rank, word in enumerate(listed, start=1)}
