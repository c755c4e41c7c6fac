"""Telling what got harder from old debt."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from readlevel.assessment.alignment import align, sentence_key
from readlevel.assessment.assessor import Item
from readlevel.assessment.gate.findings import Finding, Gate, Outcome
from readlevel.assessment.report import Report, SentenceReport
from readlevel.core.document import Document

# In points of difficulty. Mending a slip in old debt must not make it the mender's.
_SENTENCE_TOLERANCE = 2.0
_PAGE_TOLERANCE = 1.0


class Departures:
    """The prose that left the changed pages, and so may have moved to another."""

    def __init__(self, versions: Iterable[tuple[Document, Document | None]]) -> None:
        """Each is a page at the base and that page now, or None if it is gone."""
        self._prose = [(_prose(old), _prose(new) if new else "") for old, new in versions]

    def __contains__(self, sentence: str) -> bool:
        key = sentence_key(sentence)
        return any(key in old and key not in new for old, new in self._prose)


def only_harder(
    outcome: Outcome, before: Document | None, gate: Gate, departures: Departures
) -> Outcome:
    """The outcome without what was already in `before`, which is None for a new page."""
    old, new = gate.in_full([Item(before or Document("", ())), outcome.item])
    origins: dict[int, list[SentenceReport]] = {}
    if old.model == new.model:
        for match in align([s.text for s in old.sentences], [s.text for s in new.sentences]):
            for place in match.new:
                origins[new.sentences[place].start] = [old.sentences[i] for i in match.old]

    def is_harder(finding: Finding) -> bool:
        if sentence := finding.sentence:
            earlier = origins.get(sentence.start, [])
            return (
                _rose(finding, sentence, earlier, _SENTENCE_TOLERANCE)
                and sentence.text not in departures
            )
        if old.model == new.model:
            return _rose(finding, new, [old], _PAGE_TOLERANCE)
        return any(
            each.text not in departures for each in outcome.report.sentences or new.sentences
        )

    return replace(outcome, findings=list(filter(is_harder, outcome.findings)))


def _rose(
    finding: Finding,
    now: Report | SentenceReport,
    earlier: Sequence[Report | SentenceReport],
    tolerance: float,
) -> bool:
    """Any rise that crosses the limit counts, and above the limit one past the tolerance."""
    if not earlier:
        return True
    hardest = max(earlier, key=lambda each: each.difficulty or 0)
    level = hardest.levels[finding.limit.scale.name]
    was_debt = finding.limit.is_exceeded(level.value, level.interval)
    return (now.difficulty or 0) - (hardest.difficulty or 0) > (tolerance if was_debt else 0)


def _prose(document: Document) -> str:
    return "\n".join(sentence_key(block.text) for block in document.blocks)
