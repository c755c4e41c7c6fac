"""Training all layers under the stock classifier, or for scores under one linear unit."""

from collections.abc import Sequence
from contextlib import nullcontext

from transformers import AutoModel, AutoModelForSequenceClassification

from readlevel.models.encoder.network import Network
from readlevel.models.encoder.runtime import Runtime
from readlevel.models.encoder.scorer import ScorerNetwork
from readlevel.models.encoder.stock import StockNetwork
from readlevel.models.windows import Text
from readlevel.training.encoder.job import Fit, Job
from readlevel.training.encoder.loop import fine_tune
from readlevel.training.encoder.presets import Preset
from readlevel.training.encoder.pretrained import load_splitter, load_weights
from readlevel.training.encoder.recipes import StockRecipe
from readlevel.training.encoder.seeding import seeded
from readlevel.training.encoder.vocabulary import seen_tokens_only
from readlevel.training.progress import Progress


class StockLearner:
    def __init__(self, preset: Preset, recipe: StockRecipe, runtime: Runtime) -> None:
        self._preset, self._recipe, self.runtime = preset, recipe, runtime
        self.splitter = load_splitter(preset.source, recipe.window, whole=False)

    def read(self, texts: Sequence[str], progress: Progress) -> list[Text]:
        return [self.splitter.split(text) for text in texts]

    def fit(self, job: Job) -> Fit:
        with seeded(self.runtime.device, job.seed):
            network = self._scorer() if job.outputs == 1 else self._classifier(job.outputs)
        schedule = self._recipe.schedule
        rate = schedule.learning_rate or self._preset.learning_rate
        decays = schedule.weight_decay > 0
        with nullcontext() if decays else seen_tokens_only(network.encoder, job.train.texts):
            history = fine_tune(network, job, schedule, rate)
        return Fit(network, network.predict, history.losses, history.scores)

    def close(self) -> None:
        """It holds no file."""

    def _classifier(self, levels: int) -> Network:
        encoder = load_weights(
            AutoModelForSequenceClassification,
            self._preset.source,
            num_labels=levels,
            pad_token_id=self.splitter.layout.pad_id,
        )
        return StockNetwork(encoder, self.splitter, self.runtime)

    def _scorer(self) -> Network:
        encoder = load_weights(AutoModel, self._preset.source)
        return ScorerNetwork(encoder, self.splitter, self.runtime)
