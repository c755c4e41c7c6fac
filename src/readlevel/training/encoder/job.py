"""What one network is to learn."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from torch import Tensor

from readlevel.models.encoder.network import Network
from readlevel.models.windows import Text
from readlevel.training.encoder.checkpoint import Checkpoint
from readlevel.training.encoder.gradients import Objective
from readlevel.training.progress import Progress


@dataclass(frozen=True, slots=True)
class Part:
    """Texts, and a target for each: a level counted from 0, or a score."""

    texts: Sequence[Text]
    targets: Tensor

    def select(self, rows: Sequence[int]) -> "Part":
        return Part([self.texts[row] for row in rows], self.targets[list(rows)])


@dataclass(frozen=True, slots=True)
class Job:
    """A trial is one of many fits that choose a setting, and may leave out costly stages."""

    train: Part
    validation: Part
    outputs: int
    objective: Objective
    seed: int
    progress: Progress = field(default_factory=Progress)
    checkpoint: Checkpoint | None = None
    is_trial: bool = False


@dataclass(frozen=True, slots=True)
class Fit:
    """Valid until its learner's next fit.

    `outputs` gives what `network.predict` gives, for texts that the learner has read, and reuses
    that work. `losses` are those of the validation rows, before and after each epoch, and `scores`
    the answers for them, where the network learns scores.
    """

    network: Network
    outputs: Callable[[Sequence[Text]], Tensor]
    losses: list[float]
    scores: list[list[float]] = field(default_factory=list)
