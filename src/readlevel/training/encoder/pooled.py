"""Training a head on frozen features first, and then the top layers with it."""

import math
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path

import torch
from torch import Tensor, nn
from transformers import AutoModel

from readlevel.models.encoder.batches import inputs_of, padded
from readlevel.models.encoder.pooled import PooledNetwork, encoder_of
from readlevel.models.encoder.runtime import Runtime
from readlevel.models.encoder.stack import Floor, layers_of
from readlevel.models.windows import Text, Window
from readlevel.training.encoder.cache import Cache, digest_of_weights
from readlevel.training.encoder.head import fit_head
from readlevel.training.encoder.job import Fit, Job
from readlevel.training.encoder.loop import fine_tune
from readlevel.training.encoder.presets import Preset
from readlevel.training.encoder.pretrained import load_splitter, load_weights
from readlevel.training.encoder.recipes import FirstWindowRecipe, PooledRecipe
from readlevel.training.encoder.seeding import seeded
from readlevel.training.progress import Progress


class PooledLearner:
    def __init__(self, preset: Preset, recipe: PooledRecipe, runtime: Runtime, cache: Path) -> None:
        self._preset, self._recipe, self.runtime = preset, recipe, runtime
        whole = not isinstance(recipe, FirstWindowRecipe)
        splitter = load_splitter(preset.source, recipe.window, whole=whole)
        # Weights that the checkpoint lacks, such as an unused pooler, are drawn at random.
        with seeded(runtime.device, 0):
            model = load_weights(AutoModel, preset.source)
        count = len(layers_of(encoder_of(model)))
        frozen = math.ceil(count * recipe.frozen_share)
        trained = recipe.trained_layers
        depth = min(count, frozen + trained)
        self._network = network = PooledNetwork(model, splitter, runtime, depth, outputs=1)
        self._identity = (digest_of_weights(network.encoder), str(runtime))

        frozen = max(0, depth - trained)
        # Where there is no list of layers to divide, the whole encoder is trained.
        self._top = nn.ModuleList((network.layers[frozen:] or [network.encoder]) if trained else [])
        self._pretrained = {name: each.clone() for name, each in self._top.state_dict().items()}
        network.requires_grad_(False)
        self._top.requires_grad_(True)
        self._floor = Floor(network.encoder, network.layers[:frozen])
        sample = inputs_of(splitter.split("a b c d"), splitter, runtime.device)
        if trained and frozen and self._floor.is_faithful(sample):
            network.shortcut = self._stored_floor
        network.halve_frozen_weights()
        self._features: dict[Text, Tensor] = {}
        self._cache = Cache(cache)

    def close(self) -> None:
        self._cache.close()

    def read(self, texts: Sequence[str], progress: Progress) -> list[Text]:
        split = [self._network.splitter.split(text) for text in texts]
        self._top.load_state_dict(self._pretrained)
        self._network.eval()
        sizes = {text: sum(map(len, text)) for text in split}
        done = {text for text in sizes if (self._identity, "mean", text) in self._cache}
        progress.start("Reading", sum(sizes.values()), sum(sizes[text] for text in done))
        with torch.no_grad(), self.runtime.autocast():
            for text, size in sizes.items():
                self._features[text] = self._pretrained_features(text)
                if text not in done:
                    progress.advance(size)
        return split

    def fit(self, job: Job) -> Fit:
        network, recipe = self._network, self._recipe
        self._top.load_state_dict(self._pretrained)
        train, validation = (
            torch.stack([self._features[text] for text in part.texts])
            for part in (job.train, job.validation)
        )
        network.head = fit_head(train, validation, job, recipe.head).to(self.runtime.device)
        if recipe.schedule is None or job.is_trial:
            return Fit(network, self._head_outputs, [])
        rate = recipe.schedule.learning_rate or self._preset.learning_rate
        history = fine_tune(network, job, recipe.schedule, rate, recipe.windows_a_step)
        return Fit(network, network.predict, history.losses, history.scores)

    @torch.no_grad()
    def _head_outputs(self, texts: Sequence[Text]) -> Tensor:
        features = torch.stack([self._features[text] for text in texts])
        outputs: Tensor = self._network.head(features.to(self.runtime.device))
        return outputs.cpu()

    def _pretrained_features(self, text: Text) -> Tensor:
        key = (self._identity, "mean", text)
        return self._cache.get(key, lambda: self._network.features([text])[0])

    def _stored_floor(self, windows: list[Window]) -> AbstractContextManager[object]:
        rows = [self._floor_of(window) for window in windows]
        hidden = padded(rows, 0, left=self._network.splitter.layout.pad_left)
        return self._floor.put_back(hidden.to(self.runtime.device).float())

    def _floor_of(self, window: Window) -> Tensor:
        def compute() -> Tensor:
            inputs = inputs_of([window], self._network.splitter, self.runtime.device)
            with torch.no_grad():
                hidden = self._floor.take(inputs)[0]
            return hidden.bfloat16() if self.runtime.precision == "bf16" else hidden

        return self._cache.get((self._identity, "floor", window), compute)
