"""How close predictions are to gold values. An undefined figure is NaN."""

from readlevel.metrics.correlation import pearson, spearman
from readlevel.metrics.levels import level_metrics
from readlevel.metrics.scores import score_metrics

__all__ = ["level_metrics", "pearson", "score_metrics", "spearman"]
