"""The 47 features of Asghari & Hewett (2022), on a spaCy parse. docs/features.md lists them."""

from readlevel.measures.linguistic.catalogue import FEATURES, KEPT_BY_PAPER, feature_names
from readlevel.measures.linguistic.extraction import (
    FeatureTable,
    features_of_analysis,
    features_of_texts,
)

__all__ = [
    "FEATURES",
    "KEPT_BY_PAPER",
    "FeatureTable",
    "feature_names",
    "features_of_analysis",
    "features_of_texts",
]
