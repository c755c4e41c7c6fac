"""Collecting a word processor's runs of text into paragraphs."""

import re
from dataclasses import dataclass, field

from readlevel.core.document import Document
from readlevel.core.errors import TooLargeError, UnreadableError
from readlevel.core.limits import MAX_PARAGRAPHS
from readlevel.readers.extracted import Paragraph, extracted_document
from readlevel.readers.formats import refuse_long_text
from readlevel.readers.pieces import RAISED_MARK

LINE_BREAK = "\u2028"

_SPACES = re.compile(r"[ \t\r\n]{2,}|[\t\r\n]")
_LINE_BREAKS = re.compile(rf" ?{LINE_BREAK} ?")


@dataclass(slots=True)
class _Open:
    parts: list[str] = field(default_factory=list)
    raised: list[str] = field(default_factory=list)


class Flow:
    """Paragraphs nest: a text box or a footnote stands in the middle of another."""

    def __init__(self) -> None:
        self.paragraphs: list[Paragraph] = []
        self.characters = 0
        self._open = [_Open()]
        self._count = 0

    def open(self) -> None:
        self._count += 1
        if self._count > MAX_PARAGRAPHS:
            raise TooLargeError(
                f"It has more than {MAX_PARAGRAPHS:,} paragraphs. Split it into parts."
            )
        self._open.append(_Open())

    def add(self, text: str, *, is_raised: bool = False) -> None:
        self.characters += len(text)
        refuse_long_text(self.characters)
        paragraph = self._open[-1]
        if is_raised:
            paragraph.raised.append(text)
            return
        if paragraph.raised:
            self._settle_raised()
        paragraph.parts.append(text)

    def close(self, *, is_set_as_code: bool = False) -> None:
        self._settle_raised()
        text = _SPACES.sub(" ", "".join(self._open.pop().parts))
        if text := _LINE_BREAKS.sub("\n", text).strip():
            self.paragraphs.append(Paragraph(text, is_set_as_code))

    def document(self, *, has_pictures: bool, warnings: tuple[str, ...] = ()) -> Document:
        if has_pictures and not self.paragraphs:
            raise UnreadableError(
                "The document holds pictures but no text. "
                "If they show text, extract it with an OCR program first."
            )
        return extracted_document(self.paragraphs, warnings)

    def _settle_raised(self) -> None:
        """A raised number is a footnote mark or an exponent. The "st" of "1st" is text."""
        paragraph = self._open[-1]
        raised = "".join(paragraph.raised)
        paragraph.raised.clear()
        if RAISED_MARK.fullmatch(raised.strip()):
            raised = " " * (raised != raised.strip())
        paragraph.parts.append(raised)
