"""The result for one text. Every output format is made from it."""

from dataclasses import dataclass, field
from typing import Any, TypeVar

from readlevel.core.errors import DataError, Status

SCHEMA = 1

Part = TypeVar("Part")


@dataclass(slots=True)
class Level:
    """A place on one scale, with an 80% interval.

    `value` is a position counted from 1. On a numeric scale it is the score itself, `label` is
    that score rounded, and there are no probabilities.
    """

    label: str
    value: float
    interval: tuple[float, float]
    probabilities: dict[str, float] | None

    def to_dict(self) -> dict[str, Any]:
        return {
            "label": self.label,
            "value": self.value,
            "interval": list(self.interval),
            "probabilities": self.probabilities and dict(self.probabilities),
        }


@dataclass(slots=True)
class Reason:
    """Something that makes a sentence hard. `start` and `end` are its place in the source."""

    kind: str
    message: str
    start: int
    end: int

    @property
    def word(self) -> str | None:
        """The word or character that `message` starts with, unless it is about the sentence."""
        return self.message[1:].partition("”")[0] if self.message.startswith("“") else None

    def to_dict(self) -> dict[str, Any]:
        return {"kind": self.kind, "message": self.message, "start": self.start, "end": self.end}


@dataclass(slots=True)
class SentenceReport:
    """`text` is the prose without markup. `start` and `end` count code points in the source.

    For docx, odt, EPUB and PDF the source is the extracted text, and there is a `paragraph`.
    """

    text: str
    start: int
    end: int
    line: int
    page: int | None
    difficulty: float
    levels: dict[str, Level]
    reasons: list[Reason]
    paragraph: int | None = None

    @property
    def place(self) -> str:
        """Where a person finds it, such as "page 3"."""
        if self.page:
            return f"page {self.page}"
        return f"paragraph {self.paragraph}" if self.paragraph else f"line {self.line}"

    def to_dict(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "start": self.start,
            "end": self.end,
            "line": self.line,
            "page": self.page,
            "paragraph": self.paragraph,
            "difficulty": self.difficulty,
            "levels": {name: level.to_dict() for name, level in self.levels.items()},
            "reasons": [reason.to_dict() for reason in self.reasons],
        }


@dataclass(frozen=True, slots=True)
class ModelName:
    name: str
    version: str


@dataclass(slots=True, kw_only=True)
class Report:
    """Unless `status` is "ok", `message` names the cause and there is no score."""

    source: str | None = None
    id: str | None = None
    status: Status = "ok"
    message: str | None = None
    language: str | None = None
    model: ModelName | None = None
    difficulty: float | None = None
    levels: dict[str, Level] = field(default_factory=dict)
    counts: dict[str, int] = field(default_factory=dict)
    formulas: dict[str, float] = field(default_factory=dict)
    sentences: list[SentenceReport] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Report":
        """Undoes `to_dict`, of this release or an earlier one. Unknown fields are ignored."""
        try:
            if data["schema"] > SCHEMA:
                raise DataError("This report is from a newer readlevel. Upgrade to open it.")
            sentences = [
                _made(
                    SentenceReport,
                    each,
                    levels=_levels(each),
                    reasons=[_made(Reason, reason) for reason in each["reasons"]],
                )
                for each in data["sentences"]
            ]
            model = data["model"] and _made(ModelName, data["model"])
            return _made(cls, data, model=model, levels=_levels(data), sentences=sentences)
        except (KeyError, TypeError, AttributeError) as error:
            cause = f"it has no field {error}" if isinstance(error, KeyError) else error
            raise DataError(f"This is no report of readlevel: {cause}.") from error

    def to_dict(self) -> dict[str, Any]:
        """The report as JSON data."""
        return {
            "schema": SCHEMA,
            "source": self.source,
            "id": self.id,
            "status": self.status,
            "message": self.message,
            "language": self.language,
            "model": self.model and {"name": self.model.name, "version": self.model.version},
            "difficulty": self.difficulty,
            "levels": {name: level.to_dict() for name, level in self.levels.items()},
            "counts": dict(self.counts),
            "formulas": dict(self.formulas),
            "sentences": [sentence.to_dict() for sentence in self.sentences],
            "warnings": list(self.warnings),
        }


def _made(kind: type[Part], data: dict[str, Any], **parts: object) -> Part:
    return kind(**{name: data[name] for name in kind.__annotations__ if name in data} | parts)


def _levels(data: dict[str, Any]) -> dict[str, Level]:
    return {
        name: _made(Level, level, interval=tuple(level["interval"]))
        for name, level in data["levels"].items()
    }
