"""What the kinds of model share that turn one latent score into levels."""

from collections.abc import Mapping
from dataclasses import dataclass

from readlevel.core.scale import Scale
from readlevel.models.calibration import Calibration
from readlevel.models.contract import ModelInfo


@dataclass(frozen=True, eq=False, repr=False)
class CalibratedModel:
    info: ModelInfo
    calibration: Calibration

    def __repr__(self) -> str:
        return f"<readlevel model {self.info.name} {self.info.version}>"

    @property
    def scales(self) -> tuple[Scale, ...]:
        return tuple(link.scale for link in self.calibration.links)

    def higher_is_harder(self, scale: Scale) -> bool:
        return self.calibration.rises(scale)

    def to_files(self) -> Mapping[str, bytes]:
        return {}
