"""Where in the source each paragraph of Markdown stands.

Finding that takes longer than parsing, and scores need none of it, so it is done on request.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from readlevel.core.document import Anchor
from readlevel.readers.markdown.inline_prose import find_anchors
from readlevel.readers.pieces import LINE_END, Excerpt


class Content(NamedTuple):
    """What the parser cut from the source. A cell or a title follows `column` in its line."""

    text: str
    line: int
    column: int | None
    is_html: bool


class Places:
    def __init__(
        self, source: str, contents: Sequence[Content], references: dict[str, Any]
    ) -> None:
        self._source, self._contents, self._references = source, contents, references
        self._excerpts: dict[int, Excerpt] = {}

    def rough_start(self, index: int) -> int:
        """Near enough to put paragraphs in order."""
        content = self._contents[index]
        if content.column is None:
            return self._line_bounds[content.line]
        return self.excerpt(index).source_end - 1

    def excerpt(self, index: int) -> Excerpt:
        # A cell is found after the one before it in its row.
        line = self._contents[index].line
        first = index
        while first not in self._excerpts and first and self._contents[first - 1].line == line:
            first -= 1
        cursor = 0
        for each in range(first, index + 1):
            if each not in self._excerpts:
                self._excerpts[each] = self._locate(self._contents[each], cursor)
            cursor = self._excerpts[each].source_end
        return self._excerpts[index]

    def anchors(self, index: int) -> Sequence[Anchor]:
        return find_anchors(self.excerpt(index), self._references)

    @cached_property
    def _line_bounds(self) -> list[int]:
        return [0, *(end.end() for end in LINE_END.finditer(self._source)), len(self._source)]

    def _locate(self, content: Content, cursor: int) -> Excerpt:
        bounds = self._line_bounds
        if content.column is not None:
            starts = [max(cursor, bounds[content.line] + content.column)]
        else:
            # Quotes and lists take only from the start of a line, so the content is at its end.
            starts = [
                self._source.rindex(line.strip(), bounds[number], bounds[number + 1])
                for number, line in enumerate(content.text.split("\n"), content.line)
            ]
        return Excerpt.locate(content.text, self._source, starts)


class LateAnchors(Sequence[Anchor]):
    """The anchors of one paragraph, found when they are first read."""

    def __init__(self, places: Places, index: int) -> None:
        self._places, self._index = places, index

    @cached_property
    def _anchors(self) -> Sequence[Anchor]:
        return self._places.anchors(self._index)

    def __getitem__(self, index: Any) -> Any:  # noqa: ANN401 (a number or a slice)
        return self._anchors[index]

    def __len__(self) -> int:
        return len(self._anchors)

    def __iter__(self) -> Iterator[Anchor]:
        return iter(self._anchors)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and tuple(self) == tuple(other)
