"""A page with each text replaced by a number.

The HTML parser knows which element a text ends up in, but not where in the source it stood.
Given numbers in place of texts, its tree tells both.
"""

from collections import Counter
from collections.abc import Iterable

from readlevel.core.document import Block
from readlevel.core.errors import TooLargeError
from readlevel.readers.html.elements import BLOCK, OPTIONAL_END, VOID
from readlevel.readers.pieces import Piece

# The parser's time for each tag grows with the number of elements that are open.
MAX_DEPTH = 1_000


class Outline:
    """Bare tags and numbered texts. The number `n` stands for `texts[n]`."""

    def __init__(self) -> None:
        self.texts: list[list[Piece] | tuple[Block, int]] = []
        self._markup = ["<!doctype html><body>"]
        self._open: list[str] = []
        self._open_counts: Counter[str] = Counter()
        self._depth = 0

    @property
    def markup(self) -> str:
        return "".join(self._markup)

    def add_text(self, pieces: Iterable[Piece]) -> None:
        self._markup.append(f"{len(self.texts)},")
        self.texts.append(list(pieces))

    def add_block(self, block: Block, start: int) -> None:
        """A whole paragraph that stands at `start`. The tree still decides whether it is seen."""
        self._markup.append(f"{len(self.texts)},")
        self.texts.append((block, start))

    def open(self, name: str, *, hidden: bool = False) -> None:
        self._markup.append(f"<{name} hidden>" if hidden else f"<{name}>")
        if name in VOID:
            return
        if name in OPTIONAL_END and name in BLOCK:
            self._pop_inline()
        self._open.append(name)
        self._open_counts[name] += 1
        self._depth += name not in OPTIONAL_END
        if self._depth > MAX_DEPTH:
            raise TooLargeError(
                f"HTML elements are nested more than {MAX_DEPTH:,} deep. "
                "Close the tags that are left open, or save the page as plain text."
            )

    def close(self, name: str) -> None:
        self._markup.append(f"</{name}>")
        if not self._open_counts[name]:
            return
        if name in BLOCK and name != "p":
            while self._pop() != name:
                continue
        else:
            self._pop_inline(until=name)

    def _pop_inline(self, until: str | None = None) -> None:
        """Forget open elements as the parser does: never past a block that is still open."""
        while self._open and (self._open[-1] == until or self._open[-1] not in BLOCK):
            if self._pop() == until:
                return

    def _pop(self) -> str:
        name = self._open.pop()
        self._open_counts[name] -= 1
        self._depth -= name not in OPTIONAL_END
        return name
