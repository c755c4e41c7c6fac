"""The features that read the parse: parts of speech, clauses and the shape of the tree."""

from collections.abc import Mapping

import numpy as np

from readlevel.core.arrays import Bools, Floats
from readlevel.measures.linguistic.rows import Rows, ratio
from readlevel.text.parsing.grammar import Rule
from readlevel.text.parsing.parse import Parse

_CLAUSES = ("coordinate_clauses", "subordinate_clauses", "relative_clauses")
_SHARES = (
    *_CLAUSES,
    *("function_words", "prepositional_phrases", "expletives", "multiword_units", "nouns"),
    *("verbs", "adjectives", "adpositions", "adverbs", "auxiliaries", "determiners"),
    *("interjections", "numerals", "particles", "pronouns", "punctuation", "symbols"),
)
_PHRASE_LENGTHS = ("noun_phrase_length", "verb_phrase_length", "prepositional_phrase_length")


def syntax_features(parse: Parse, tokens: Rows, rules: Mapping[str, Rule]) -> dict[str, Floats]:
    def matching(name: str) -> Bools:
        return parse.matching(rules[name])

    trees = parse.subtrees
    in_sentence, sentences = Rows(parse.sentence_bounds), tokens.only(parse.opens_sentence)
    features = {name: tokens.mean(matching(name)) for name in _SHARES}
    for name in _PHRASE_LENGTHS:
        heads = matching(name)
        features[name] = tokens.only(heads).mean(trees.sizes[heads])
    return features | {
        "type_token_ratio": ratio(tokens.distinct(parse.lemmas), tokens.sizes),
        "clauses": np.sum([features[name] for name in _CLAUSES], axis=0),
        "named_entities": tokens.mean(parse.in_entity),
        "tree_height": sentences.mean(in_sentence.maximum(trees.depths + 1)),
        "noun_root": flag(tokens, parse.is_root & matching("noun_root")),
        "verb_root": flag(tokens, parse.is_root & matching("verb_root")),
        "root_has_subject": flag(tokens, (trees.depths == 1) & matching("root_has_subject")),
        "passive": tokens.maximum(matching("passive")),
        # An arc spans a token that its head does not govern just where a subtree has a gap.
        "non_projective": tokens.maximum(trees.lasts - trees.firsts >= trees.sizes),
        "conjunctions": sentences.mean(in_sentence.mean(matching("conjunctions"))),
        "sentences": sentences.sizes,
    }


def flag(tokens: Rows, found: Bools) -> Floats:
    return np.where(tokens.total(found) > 0, 0.9, 0.1)
