"""Texts, or an analysis, to a table of features."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from readlevel.core.arrays import Floats, Ints
from readlevel.core.dataset import Unit
from readlevel.core.document import Block, Document
from readlevel.measures.linguistic.catalogue import feature_names
from readlevel.measures.linguistic.published import published_features, require_published
from readlevel.measures.linguistic.rows import Rows
from readlevel.measures.linguistic.syntax import syntax_features
from readlevel.measures.linguistic.words import word_features
from readlevel.text.analysis import Analysis, analyse
from readlevel.text.language import Language
from readlevel.text.parsing.grammar import get_grammar
from readlevel.text.parsing.parse import Parse
from readlevel.text.parsing.parser import Extras, get_parser
from readlevel.text.parsing.sentences import parse_analysis

_EXTRAS = {"type_token_ratio": Extras.LEMMAS, "named_entities": Extras.ENTITIES}


@dataclass(frozen=True, slots=True)
class FeatureTable:
    """`values` is (rows, features), and every one is finite."""

    names: tuple[str, ...]
    values: Floats

    def column(self, name: str) -> Floats:
        return self.values[:, self.names.index(name)]

    def columns(self, names: Sequence[str]) -> "FeatureTable":
        return FeatureTable(tuple(names), self.values[:, [self.names.index(n) for n in names]])

    def rows(self, rows: Ints) -> "FeatureTable":
        return FeatureTable(self.names, self.values[rows])


def features_of_analysis(
    analysis: Analysis, unit: Unit = "text", names: Sequence[str] | None = None
) -> FeatureTable:
    """One row a document or a sentence. With `names`, the parse skips what they do not need."""
    names = feature_names(analysis.language) if names is None else names
    extras = Extras.NONE
    for name in names:
        extras |= _EXTRAS.get(name, Extras.NONE)
    parse = parse_analysis(analysis, extras)
    rows = analysis.document_bounds if unit == "text" else slice(None)
    features = _corrected(analysis, parse, parse.bounds[rows], analysis.sentence_bounds[rows])
    return _table(features, names)


def features_of_texts(
    texts: Sequence[str], language: Language, *, published: bool = False
) -> FeatureTable:
    """One row a text, as in the paper: parsed as it is written, in the parser's own sentences."""
    if published:
        require_published(language)
    parse = get_parser(language).parse(texts, Extras.ALL, are_sentences=False)
    if published:
        return _table(published_features(parse, language), feature_names(language))
    analysis = analyse([Document(text, [Block.verbatim(text, 0)]) for text in texts], language)
    word_bounds = analysis.sentence_bounds[analysis.document_bounds]
    return _table(_corrected(analysis, parse, parse.bounds, word_bounds), feature_names(language))


def _corrected(
    analysis: Analysis, parse: Parse, token_bounds: Ints, word_bounds: Ints
) -> dict[str, Floats]:
    features = syntax_features(parse, Rows(token_bounds), get_grammar(analysis.language).tokens)
    return features | word_features(analysis, Rows(word_bounds), features["sentences"])


def _table(features: Mapping[str, Floats], names: Sequence[str]) -> FeatureTable:
    return FeatureTable(tuple(features), np.column_stack(list(features.values()))).columns(names)
