"""A linguistic model of one data set, whose labels become the scale `label`."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

import numpy as np

from readlevel.core.arrays import Floats, Ints
from readlevel.core.dataset import Dataset
from readlevel.corpora.folds import make_folds
from readlevel.measures.linguistic import FeatureTable
from readlevel.models.calibration import Calibration
from readlevel.models.linguistic import BoundedLine, Lines, LinguisticModel
from readlevel.text.language import Language
from readlevel.text.parsing.pipelines import installed_version, require_pipeline
from readlevel.training.calibrating import fit_calibration
from readlevel.training.card import limit_of, write_card
from readlevel.training.direction import FALLING
from readlevel.training.held_out import HeldOut
from readlevel.training.labelled import Labelled
from readlevel.training.linguistic.importance import rank_features
from readlevel.training.linguistic.regression import LinearFit, fit_ridge, select_and_fit
from readlevel.training.linguistic.rows import Rows, cut_batches, to_rows
from readlevel.training.trained import Trained, describe_own_model, on_own_scale
from readlevel.training.two_heads import count_folds, protocol

_SUMMARY = (
    "A linguistic model: a linear regression on features of a spaCy parse, which recursive "
    "elimination chose."
)
_MOST_FINDINGS = 8


def train_linguistic(
    dataset: Dataset,
    language: Language,
    *,
    name: str,
    extra: Dataset | None = None,
    seed: int = 0,
    progress: Callable[[int, int], None] | None = None,
) -> Trained:
    """`dataset` has passed `check_training_data`. The rows of `extra` only teach.

    `progress` gets the steps done and to do.
    """
    require_pipeline(language)
    labelled = Labelled.of(on_own_scale(dataset), language)
    folds = _folds(dataset, seed)
    batches = cut_batches([*dataset.documents, *(extra.documents if extra else ())])
    steps = count(1)

    def step() -> None:
        if progress:
            progress(next(steps), len(batches) + len(folds) + 1)

    targets = labelled.direction * np.append(labelled.values, extra.values if extra else [])
    fitter = _Fitter(labelled, to_rows(batches, language, step), targets, seed)
    held_out = HeldOut.blank(labelled.dataset)
    for fold in folds:
        lines, calibration = fitter.fit(labelled.without(fold))
        scores = lines(fitter.rows.documents.rows(fold), fitter.rows.single[fold])
        held_out.record(fold, labelled.predict(calibration, fold, scores), linked=True)
        step()
    lines, calibration = fitter.fit(labelled.rows)
    step()

    info = describe_own_model(name, dataset, language, extra)
    model = LinguisticModel(info, calibration, lines, installed_version(language) or "")
    warnings = [FALLING] * (labelled.direction < 0) + held_out.cautions()
    table = fitter.rows.documents.rows(labelled.rows)
    findings = _findings(table, lines.text.names, targets[labelled.rows])
    limits = [limit_of(labelled.unit), *warnings]
    card = write_card(model, _SUMMARY, protocol(len(folds)), [held_out], limits, findings)
    return Trained(model, card, held_out, warnings, findings)


@dataclass(frozen=True, slots=True)
class _Fitter:
    """`rows` and `targets` hold the extra rows after the labelled ones. Targets rise if harder."""

    labelled: Labelled
    rows: Rows
    targets: Floats
    seed: int

    def fit(self, chosen: Ints) -> tuple[Lines, Calibration]:
        """Every choice is made inside the chosen rows."""
        documents, targets = self.rows.documents, self.targets
        extra = np.arange(len(self.labelled.values), len(targets))
        selection = select_and_fit(
            documents.rows(chosen),
            targets[chosen],
            _folds(self.labelled.dataset.select(chosen), self.seed),
            (documents.rows(extra), targets[extra]),
        )
        text = _bounded(selection.fit, documents.rows(np.append(chosen, extra)))
        sentence = self._sentence_line(text, chosen) if self.labelled.unit == "text" else text
        scored = self.labelled.scored(chosen, selection.scores)
        return Lines(text, sentence), fit_calibration([scored], [scored])

    def _sentence_line(self, text: BoundedLine, chosen: Ints) -> BoundedLine:
        """Each sentence learns its text's label. Their scores are then spread like the texts'."""
        rows = self.rows
        numbers = np.flatnonzero(np.isin(rows.owners, chosen))
        table, words = (
            rows.sentences.rows(numbers).columns(text.names),
            rows.sentence_words[numbers],
        )
        fit = fit_ridge(table, self.targets[rows.owners[numbers]], words / words.mean())
        scores, of_texts = fit.predict(table), text(rows.documents.rows(chosen))
        mean = np.average(scores, weights=words)
        deviation = np.sqrt(np.average((scores - mean) ** 2, weights=words))
        slope = of_texts.std() / deviation if deviation > 1e-9 else 0.0
        intercept = float(of_texts.mean() + slope * (fit.intercept - mean))
        return _bounded(LinearFit(fit.names, slope * fit.weights, intercept), table)


def _folds(dataset: Dataset, seed: int) -> list[Ints]:
    return make_folds(dataset, count_folds(dataset), seed=seed)


def _bounded(fit: LinearFit, table: FeatureTable) -> BoundedLine:
    seen = table.columns(fit.names).values
    return BoundedLine(fit.names, fit.weights, seen.min(axis=0), seen.max(axis=0), fit.intercept)


def _findings(table: FeatureTable, kept: tuple[str, ...], targets: Floats) -> list[str]:
    ranked = rank_features(table.columns(kept), targets)[:_MOST_FINDINGS]
    if not ranked:
        return ["No feature differs between these texts."]
    return [
        f"It kept {len(kept)} of {len(table.names)} features. These have the largest shares in "
        "what it explains (r is the correlation with difficulty):",
        *(f"{each.name}: {each.share:.0%} (r = {each.correlation:+.2f})" for each in ranked),
    ]
