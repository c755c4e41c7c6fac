"""Building a model that ships in the package, with its card, from its recipe."""

from collections.abc import Sequence

from readlevel.models.best import BestModel
from readlevel.models.fast import FastModel
from readlevel.training.best.bundled import BEST_MODELS, BundledBest
from readlevel.training.best.rows import with_states
from readlevel.training.best.teaching import PupilTrainer
from readlevel.training.best.trainer import BestTrainer
from readlevel.training.card import write_card
from readlevel.training.fast.bundled import Bundled, corpus_rows
from readlevel.training.fast.rows import Rows
from readlevel.training.fast.trainer import SUMMARY, FastTrainer
from readlevel.training.two_heads import FOLDS, protocol

_PROTOCOL = f"{protocol(FOLDS)} These rows also guided the design: development figures."


def fast_trainer(bundled: Bundled, corpora: Sequence[Rows]) -> FastTrainer:
    if bundled.teacher is None:
        return FastTrainer(corpora, bundled.recipe)
    return pupil_trainer(BEST_MODELS[bundled.teacher], corpora)


def pupil_trainer(teacher: BundledBest, corpora: Sequence[Rows], folds: int = FOLDS) -> FastTrainer:
    return PupilTrainer(
        [with_states(corpus, teacher.recipe.encoder) for corpus in corpora],
        teacher.recipe,
        teacher.samples(corpora),
        foreign=teacher.rows(teacher.foreign),
        folds=folds,
    )


def build_fast(bundled: Bundled) -> tuple[FastModel, str]:
    trainer = fast_trainer(bundled, [corpus_rows(name) for name in bundled.corpora])
    model, summary = trainer.model(bundled.info), SUMMARY
    if bundled.teacher:
        summary += (
            " It also learnt from model-labelled sentences of the texts below. Their teacher is "
            f"part of `{bundled.teacher}`, fitted anew for each fold."
        )
    return model, write_card(model, summary, _PROTOCOL, trainer.held_out(), bundled.limits)


def build_best(bundled: BundledBest) -> tuple[BestModel, str]:
    foreign, encoder = bundled.rows(bundled.foreign), bundled.recipe.encoder
    trainer = BestTrainer(bundled.rows(bundled.fast.corpora), bundled.recipe, foreign=foreign)
    model = trainer.model(bundled.info)
    summary = (
        f"The features of `{bundled.fast.name}`, joined to the lowest {encoder.depth} layers of "
        f"`{encoder.repository}` ({bundled.encoder_credit}) at revision `{encoder.revision[:12]}`, "
        f"frozen and in 8 bits. Before its first use, run `readlevel models fetch {bundled.name}`."
    )
    extra = [corpus.dataset for corpus in foreign]
    return model, write_card(
        model, summary, _PROTOCOL, trainer.held_out(), bundled.limits, extra=extra
    )
