"""Constructions that slow a reader down, found in a parse. Every number is a token's."""

from dataclasses import dataclass

import numpy as np

from readlevel.core.arrays import Bools, Ints, bounds_of, owners
from readlevel.text.parsing.grammar import Grammar
from readlevel.text.parsing.parse import Parse

_NESTED_DEPTH = 2
FAR_WORDS = 10


@dataclass(frozen=True, slots=True)
class Passive:
    """The auxiliary and the verb, in the order of the sentence."""

    first: int
    last: int


@dataclass(frozen=True, slots=True)
class NestedClause:
    """It stands inside `enclosing` other subordinate clauses."""

    first: int
    last: int
    enclosing: int


@dataclass(frozen=True, slots=True)
class DistantVerb:
    subject: int
    verb: int


def find_passives(parse: Parse, grammar: Grammar) -> list[Passive]:
    found = parse.matching(grammar.tokens["passive"]) & ~parse.is_root
    participles = parse.matching(grammar.reasons["participle"])
    found &= participles | participles[parse.heads]
    tokens = np.flatnonzero(found & ~parse.matching(grammar.reasons["fixed_passive"]))
    pairs = zip(tokens.tolist(), parse.heads[tokens].tolist(), strict=True)
    return [Passive(min(pair), max(pair)) for pair in pairs]


def find_nested_clauses(parse: Parse, grammar: Grammar) -> list[NestedClause]:
    """The deepest of each text."""
    rules = grammar.reasons
    introduced = parse.matching(rules["introduced_clause"]) & _heads_of(
        parse, parse.matching(rules["introducer"])
    )
    clauses = (parse.matching(rules["clause"]) | introduced) & _are_verbs(parse)
    depths = parse.count_upward(clauses) * clauses
    found = []
    for verb in _highest_of_each_text(parse, depths, _NESTED_DEPTH):
        tokens = np.arange(parse.subtrees.firsts[verb], parse.subtrees.lasts[verb] + 1)
        first, last = tokens[~parse.is_punctuation[tokens] | (tokens == verb)][[0, -1]].tolist()
        found.append(NestedClause(first, last, int(depths[verb]) - 1))
    return found


def find_distant_verbs(parse: Parse, grammar: Grammar) -> list[DistantVerb]:
    """The one of each text that is farthest behind its subject."""
    tokens = np.arange(len(parse.heads))
    auxiliaries = np.flatnonzero(parse.matching(grammar.reasons["auxiliary"]))
    first_verbs = tokens.copy()
    np.minimum.at(first_verbs, parse.heads[auxiliaries], auxiliaries)
    verbs = first_verbs[parse.heads]
    is_subject = parse.matching(grammar.reasons["subject"]) & _are_verbs(parse)[parse.heads]
    words_before = bounds_of((~parse.is_punctuation).astype(np.intp))
    between = words_before[verbs] - words_before[tokens + 1]
    return [
        DistantVerb(subject, int(verbs[subject]))
        for subject in _highest_of_each_text(parse, between * is_subject, FAR_WORDS)
    ]


def _are_verbs(parse: Parse) -> Bools:
    return parse.parts_of_speech.among(("VERB", "AUX"))


def _heads_of(parse: Parse, dependents: Bools) -> Bools:
    heads = np.zeros(len(dependents), bool)
    heads[parse.heads[dependents & ~parse.is_root]] = True
    return heads


def _highest_of_each_text(parse: Parse, values: Ints, least: int) -> list[int]:
    tokens = np.flatnonzero(values >= least)
    tokens = tokens[np.argsort(-values[tokens], kind="stable")]
    _, firsts = np.unique(owners(parse.bounds)[tokens], return_index=True)
    highest: list[int] = tokens[firsts].tolist()
    return highest
