"""How close predictions are to gold values. An undefined figure is NaN."""

from readlevel.metrics.confusion import confusion_matrix
from readlevel.metrics.correlation import pearson, spearman
from readlevel.metrics.levels import level_metrics
from readlevel.metrics.resampling import bootstrap
from readlevel.metrics.scores import score_metrics
from readlevel.metrics.significance import mcnemar

__all__ = [
    "bootstrap",
    "confusion_matrix",
    "level_metrics",
    "mcnemar",
    "pearson",
    "score_metrics",
    "spearman",
]
