"""scikit-learn estimators and transformers that take raw texts."""

from importlib.util import find_spec

from readlevel.core.errors import MissingExtraError

if not find_spec("sklearn"):
    raise MissingExtraError("The scikit-learn integration", "linguistic")

from readlevel.integrations.sklearn.estimators import ReadabilityClassifier, ReadabilityRegressor
from readlevel.integrations.sklearn.transformers import DifficultyScorer, LinguisticFeatures

__all__ = [
    "DifficultyScorer",
    "LinguisticFeatures",
    "ReadabilityClassifier",
    "ReadabilityRegressor",
]
