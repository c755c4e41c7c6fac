"""HTML, as a browser would show it."""

from readlevel.core.document import Block
from readlevel.readers.html.outline import Outline
from readlevel.readers.html.scanner import scan
from readlevel.readers.html.tree import read_outline
from readlevel.readers.pieces import Excerpt


def find_blocks(text: str) -> list[Block]:
    outline = Outline()
    scan(Excerpt.whole(text), outline)
    return read_outline(outline)
