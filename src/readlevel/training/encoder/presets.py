"""The encoders of Lim & Lee (2024) by short name, with their learning rates."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

_USUAL_RATE = 2e-5


@dataclass(frozen=True, slots=True)
class Preset:
    """`source` is a name on the Hugging Face Hub, or a folder."""

    source: str
    learning_rate: float = _USUAL_RATE
    language: str | None = None


PRESETS: Mapping[str, Preset] = {
    "bert": Preset("google-bert/bert-base-uncased", 2e-5, "en"),
    "roberta": Preset("FacebookAI/roberta-base", 3e-5, "en"),
    "bart": Preset("facebook/bart-base", 3e-5, "en"),
    "xlnet": Preset("xlnet/xlnet-base-cased", 3e-5, "en"),
    "macbert": Preset("hfl/chinese-macbert-large", 2e-5, "zh"),
    "bert-chinese": Preset("google-bert/bert-base-chinese", language="zh"),
    "xlm-roberta": Preset("FacebookAI/xlm-roberta-base"),
}
_BY_LANGUAGE = {"en": "roberta", "zh": "bert-chinese"}


def preset_for(name: str) -> Preset:
    """By its short name or its name on the Hub. Any other encoder gets the usual settings."""
    for short, preset in PRESETS.items():
        if name in (short, preset.source, preset.source.partition("/")[2]):
            return preset
    return Preset(name)


def default_encoder(language: str) -> str:
    return _BY_LANGUAGE.get(language, "xlm-roberta")


def identity_of(name: str) -> str:
    """What stored work records of an encoder: its name on the Hub, or a digest of its folder."""
    source = preset_for(name).source
    if not Path(source).is_dir():
        return source
    digest = hashlib.sha256()
    for path in sorted(filter(Path.is_file, Path(source).iterdir())):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:12]
