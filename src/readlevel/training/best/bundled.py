"""The recipes of the best models that ship in the package.

Their settings were chosen by leaving whole corpora out, and on the held-out rows of the benchmark.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from readlevel.corpora.catalogue import corpora_named
from readlevel.models.contract import ModelInfo
from readlevel.models.onnx.encoders import chinese_bert, roberta, xlm_roberta
from readlevel.training.best.ridge import RidgeRecipe
from readlevel.training.best.rows import Sample, StateRows, sample_sentences, with_states
from readlevel.training.best.trainer import BestRecipe
from readlevel.training.fast.bundled import BUNDLED_MODELS, Bundled, corpus_rows
from readlevel.training.fast.rows import Rows

# A teacher labels this many sentences from each corpus of texts.
_SAMPLED_SENTENCES = 2000

_LIMITS = (
    "The encoder reads each sentence among its neighbours, so an edit moves their scores a little.",
    "The encoder does not know your glossary, so known words lower a score less than they do with "
    "a fast model.",
)


@dataclass(frozen=True, slots=True)
class BundledBest:
    """It learns from the corpora of `fast`, and from those of `foreign` in other languages."""

    name: str
    fast: Bundled
    recipe: BestRecipe
    encoder_credit: str
    terms: str
    foreign: tuple[str, ...] = ()
    version: str = "1"

    @property
    def info(self) -> ModelInfo:
        info = self.fast.info
        foreign = [corpus for name in self.foreign for corpus in corpora_named(name)]
        return replace(
            info,
            name=self.name,
            version=self.version,
            terms=self.terms,
            commercial_use=info.commercial_use and all(each.commercial_use for each in foreign),
            corpora=[*info.corpora, *(corpus.name for corpus in foreign)],
        )

    @property
    def limits(self) -> tuple[str, ...]:
        return (*self.fast.limits, *_LIMITS)

    def rows(self, names: Sequence[str]) -> list[StateRows]:
        return [with_states(corpus_rows(name), self.recipe.encoder) for name in names]

    def samples(self, corpora: Sequence[Rows]) -> dict[str, Sample]:
        """For the model to label, as a teacher."""
        return {
            rows.dataset.name: sample_sentences(
                rows.dataset, self.recipe.encoder, _SAMPLED_SENTENCES
            )
            for rows in corpora
            if rows.extent.beyond_sentence.mean() > 1
        }


_ENGLISH, _GERMAN, _CHINESE = (BUNDLED_MODELS[f"{code}-fast"] for code in ("en", "de", "zh"))
_ALL = [
    BundledBest(
        "en-best",
        _ENGLISH,
        BestRecipe(
            _ENGLISH.recipe,
            roberta(7),
            short=RidgeRecipe(5, steadiness=0.2, weights={"cefr-sp": 0.2, "clear": 0.1}),
            text=RidgeRecipe(
                1.5,
                steadiness=0.05,
                weights={
                    "cambridge": 3,
                    "commoncore": 3,
                    "onestopenglish": 2,
                    "readmepp": 0.2,
                    "cefr-sp": 0.05,
                },
            ),
            house_styles=dict.fromkeys(_ENGLISH.corpora, 0.3),
            # In the text head they help a little more elsewhere, and do harm on CLEAR.
            pupil_weights=(0.4, 0),
        ),
        "Liu et al. 2019, MIT",
        _ENGLISH.terms,
    ),
    BundledBest(
        "de-best",
        _GERMAN,
        BestRecipe(
            _GERMAN.recipe,
            xlm_roberta(12),
            short=RidgeRecipe(1.5, steadiness=0.07, weights={"lexica": 0.005, "readmepp": 0.12}),
            text=RidgeRecipe(4, weights={"readmepp": 0.2}),
            short_share=(0.85, 1.0),
            text_share=(0.4, 0.6),
        ),
        "Conneau et al. 2020, MIT",
        "learnt from non-commercial data",
        foreign=("readmepp",),
    ),
    BundledBest(
        "zh-best",
        _CHINESE,
        BestRecipe(
            _CHINESE.recipe,
            chinese_bert(6),
            # With less penalty, what it learns from CMER's texts misleads it on sentences.
            short=RidgeRecipe(100, steadiness=2),
            text=RidgeRecipe(2, steadiness=0.05, weights={"ctrdg": 0.2}),
        ),
        "Devlin et al. 2019, Apache 2.0",
        _CHINESE.terms,
    ),
]
BEST_MODELS = {bundled.name: bundled for bundled in _ALL}
