"""The recipes of the models that ship in the package.

Their settings were chosen by leaving whole corpora out, and on the held-out rows of the benchmark.
"""

from dataclasses import dataclass
from functools import cache

from readlevel.corpora import load_corpus
from readlevel.corpora.catalogue import corpora_named
from readlevel.corpora.languages import in_one_language
from readlevel.models.contract import ModelInfo
from readlevel.models.fast import Blend
from readlevel.text.analysis import ANALYSIS_VERSION
from readlevel.training.fast.heads import HeadRecipe
from readlevel.training.fast.rows import Rows, to_rows
from readlevel.training.fast.trainer import FastRecipe


@dataclass(frozen=True, slots=True)
class Bundled:
    """`teacher` names the best model that labels sentences for it."""

    name: str
    corpora: tuple[str, ...]
    recipe: FastRecipe
    terms: str
    limits: tuple[str, ...]
    version: str = "1"
    teacher: str | None = None

    @property
    def info(self) -> ModelInfo:
        corpora = [corpus for name in self.corpora for corpus in corpora_named(name)]
        return ModelInfo(
            name=self.name,
            version=self.version,
            language=corpora[0].language,
            analysis_version=ANALYSIS_VERSION,
            terms=self.terms,
            commercial_use=all(corpus.commercial_use for corpus in corpora),
            corpora=[corpus.name for corpus in corpora],
        )


_ALL = [
    Bundled(
        "en-fast",
        ("cambridge", "commoncore", "onestopenglish", "clear", "readmepp", "cefr-sp"),
        FastRecipe(
            short=HeadRecipe(10, weights={"cefr-sp": 0.4, "clear": 0.3}),
            text=HeadRecipe(
                45,
                common_ngram_power=0.3,
                weights={"cefr-sp": 0.03, "readmepp": 0.15, "onestopenglish": 0.4},
            ),
            linked=("cambridge", "readmepp", "commoncore"),
            blend=Blend(least_short=0.15),
        ),
        "learnt from non-commercial and research-only data",
        (
            "`cefr` is calibrated on Cambridge exam texts for a text, and on ReadMe++ for a "
            "sentence. No exam text is at A1, so A1 for a text is extrapolated.",
            "A text is more than its sentences: most sentences of a C2 exam text are B2 by "
            "themselves. So a text may be at a higher level than any one of its sentences.",
            "Much of what it knows of whole texts comes from CLEAR, whose raters found "
            "informational text harder than stories. Reference manuals mostly score C1 or C2.",
            "`us_grade` is calibrated on 168 Common Core texts, none below grade 2. For a single "
            "sentence it is extrapolated.",
        ),
        version="2",
        teacher="en-best",
    ),
    Bundled(
        "en-open",
        ("onestopenglish", "cefr-sp-wiki"),
        FastRecipe(
            short=HeadRecipe(10, dense_penalty=1000, weights={"cefr-sp-wiki": 0.4}),
            text=HeadRecipe(40, dense_penalty=1000),
            linked=("cefr-sp-wiki",),
            blend=Blend(least_short=0.15),
        ),
        "CC BY-SA 4.0; commercial use allowed",
        (
            "`cefr` is calibrated on Wikipedia sentences. For a text it is extrapolated: it is the "
            "level of the text's typical sentence, which is often below that of an exam text.",
            "Few of those sentences are at A1 or C2, so it seldom gives either level.",
        ),
    ),
    Bundled(
        "de-fast",
        ("textcomplexityde", "lexica"),
        FastRecipe(
            short=HeadRecipe(
                20, dense_penalty=10, weights={"lexica": 0.05}, floors={"sentence_letters": 2.5}
            ),
            text=HeadRecipe(30),
            linked=("textcomplexityde", "lexica"),
        ),
        "CC BY-SA 4.0; commercial use allowed",
        (
            "`complexity` is calibrated on sentences that learners of German rated. For a text it "
            "is extrapolated: it is the complexity of the text's typical sentence.",
            "`audience` is calibrated on three encyclopedias, one for each level, so it also "
            "reflects their house styles. For a single sentence it is extrapolated.",
        ),
    ),
    Bundled(
        "zh-fast",
        ("cmer", "ctrdg"),
        FastRecipe(
            short=HeadRecipe(
                10,
                dense_penalty=2500,
                weights={"ctrdg": 0.6},
                floors={
                    "sentence_letters": 3,
                    "sentence_words_past_16": 1,
                    "sentence_words_past_32": 2,
                },
            ),
            text=HeadRecipe(80, common_ngram_power=0.15, dense_penalty=5, weights={"ctrdg": 0.005}),
            linked=("cmer", "ctrdg"),
            blend=Blend(even_at=55),
        ),
        "learnt from research-only data",
        (
            "`grade` is calibrated on reading texts for pupils in mainland China. For a single "
            "sentence it is extrapolated.",
            "`hsk` is calibrated on sentences and short passages of the six-level HSK. For a long "
            "text it is extrapolated.",
        ),
    ),
]
BUNDLED_MODELS = {bundled.name: bundled for bundled in _ALL}


@cache
def corpus_rows(name: str) -> Rows:
    return to_rows(*in_one_language(load_corpus(name)))
