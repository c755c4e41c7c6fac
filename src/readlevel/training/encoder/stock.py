"""Training all layers under the stock classifier."""

from collections.abc import Sequence

from transformers import AutoModelForSequenceClassification

from readlevel.models.encoder.runtime import Runtime
from readlevel.models.encoder.stock import StockNetwork
from readlevel.models.encoder.windows import Text
from readlevel.training.encoder.job import Fit, Job
from readlevel.training.encoder.loop import fine_tune
from readlevel.training.encoder.presets import Preset
from readlevel.training.encoder.pretrained import load_splitter, load_weights
from readlevel.training.encoder.progress import Progress
from readlevel.training.encoder.recipes import StockRecipe
from readlevel.training.encoder.seeding import seeded


class StockLearner:
    def __init__(self, preset: Preset, recipe: StockRecipe, runtime: Runtime) -> None:
        self._preset, self._recipe, self.runtime = preset, recipe, runtime
        self.splitter = load_splitter(preset.source, recipe.window, whole=False)

    def read(self, texts: Sequence[str], progress: Progress) -> list[Text]:
        return [self.splitter.split(text) for text in texts]

    def fit(self, job: Job) -> Fit:
        with seeded(self.runtime.device, job.seed):
            encoder = load_weights(
                AutoModelForSequenceClassification,
                self._preset.source,
                num_labels=job.outputs,
                pad_token_id=self.splitter.layout.pad_id,
            )
        network = StockNetwork(encoder, self.splitter, self.runtime)
        schedule = self._recipe.schedule
        rate = schedule.learning_rate or self._preset.learning_rate
        return Fit(network, network.predict, fine_tune(network, job, schedule, rate))

    def close(self) -> None:
        """It holds no file."""
