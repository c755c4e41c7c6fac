"""Finding the texts that docutils reports in the source, and making blocks of them."""

import re
from itertools import islice

from readlevel.core.document import Block
from readlevel.readers.pieces import LINE_END, BlockBuilder, Excerpt
from readlevel.readers.rst.inline import add_inline, wordless_substitutions

_TAB_WIDTH = 8
_NON_SPACE = re.compile(r"\S")
_CELL = re.compile(r"[^\s|]++(?: [^\s|]++)*+")


class Collector:
    """`lines` are for docutils: without tabs or trailing spaces. They are numbered from 0."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._starts = [0, *(end.end() for end in LINE_END.finditer(source))]
        if source.startswith("\ufeff"):
            self._starts[0] = 1
        self._written = LINE_END.split(source[self._starts[0] :])
        self.lines = [
            line.replace("\f", " ").replace("\v", " ").expandtabs(_TAB_WIDTH).rstrip()
            for line in self._written
        ]
        self.table_depth = 0
        self._cell_ends: dict[int, int] = {}
        self._wordless = wordless_substitutions(source)
        self._builder = BlockBuilder()

    def add(self, text: str, first_line: int, *, continues: bool = False) -> None:
        """Add a paragraph, title or the like. If it `continues`, it is a new line of the last."""
        if continues:
            self._builder.add_space("\n")
        else:
            self._builder.end_block()
        if text.strip():
            lines = enumerate(text.split("\n"), first_line)
            starts = [self._find(line.strip(), number) for number, line in lines]
            add_inline(Excerpt.locate(text, self._source, starts), self._builder, self._wordless)

    def add_loose(self, line: str, number: int) -> None:
        """Add what looks like prose in a line whose markup is broken."""
        self.table_depth += 1
        for cell in _CELL.findall(line):
            if any(map(str.isalnum, cell)):
                self.add(cell, number)
        self.table_depth -= 1

    def finish(self) -> list[Block]:
        return self._builder.finish()

    def _find(self, content: str, number: int) -> int:
        line = self.lines[number]
        # Markers stand before a text, so it is the last of its kind in the line, unless other
        # cells follow it. Cells come from left to right.
        column = line.find(content, self._cell_ends.get(number, 0)) if self.table_depth else -1
        if column < 0:
            column = line.rindex(content)
        elif content:
            self._cell_ends[number] = column + len(content)
        if content and "\t" in self._written[number]:
            characters_before = len("".join(line[:column].split()))
            characters = _NON_SPACE.finditer(self._written[number])
            column = next(islice(characters, characters_before, None)).start()
        return self._starts[number] + column
