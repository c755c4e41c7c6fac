"""Cutting a chunk, a stretch of text without spaces, into words, links and marks."""

import re
from typing import NamedTuple

from readlevel.text.characters import CODE, normalise

# Stands in for every URL and e-mail address.
LINK = "\ufdd1"

_LETTER = r"[^\W_]"
_UPPER = "A-ZÀ-ÖØ-Þ"
_LOWER = "a-zß-öø-ÿ"
_GENDER_ENDING = rf"(?:[iI]n(?:nen)?|e?[rnms]|e)(?!{_LETTER})|innen"
_INNER_MARK = rf"""
    ['\-·_&]
  | (?<=\d)[.,:](?=\d)
  | (?:[*:]|/-)(?={_GENDER_ENDING})
  | \.(?=[{_LOWER}])                            # e.g, Node.js
  | (?<![{_LOWER}]{{2}})\.(?=[{_UPPER}](?![{_LOWER}]))  # U.S, Ph.D, but not "left.I"
"""
# The bounded repeats keep a long run without a match from being scanned again and again.
_LINK = r"""
    (?i:(?:https?|ftps?|file)://|www\.|mailto:)[^"<>。、]*[^"<>。、.,;:!?')\]]
  | [\w.+\-]{1,64}@[\w\-]{1,63}(?:\.[\w\-]{1,63})+
  | (?:[a-z0-9\-]{1,63}\.){1,4}(?:com|org|net|edu|gov|io|de|ch|cn|uk|eu)\b(?:/[^"<>。、]*[\w/])?
"""
_PIECE = re.compile(
    rf"""
    (?P<note>\[\d{{1,3}}\]|[\d\#*]\u20e3)
  | (?=\w)(?P<link>{_LINK})
  | (?P<code>{CODE}+(?:'?s\b|-{_LETTER}+)?)
  | (?P<word>{_LETTER}+(?:(?:{_INNER_MARK}){_LETTER}+)*)
    """,
    re.VERBOSE,
)
_COMMON_CHUNK = re.compile(r"([A-Za-z]+)([.,;:!?\"')]*)")


class Piece(NamedTuple):
    """A word, `CODE`, `LINK` or a run of marks, with its place in the chunk.

    Marks at an edge of the chunk carry a space there, so that joined they show the spacing.
    """

    form: str
    start: int
    end: int


def cut_forms(chunk: str) -> list[str]:
    """The forms of `cut(chunk)`, with a short cut for the commonest chunks."""
    if common := _COMMON_CHUNK.fullmatch(chunk):
        word, marks = common.groups()
        return [word, marks + " "] if marks else [word]
    return [piece.form for piece in cut(chunk)]


def cut(chunk: str) -> list[Piece]:
    text, offsets = normalise(chunk)
    pieces = []
    position = 0
    for match in _PIECE.finditer(text):
        if match.lastgroup == "note":
            continue
        start, end = match.span()
        if start > position:
            pieces.append(_marks(text, position, start))
        form = {"code": CODE, "link": LINK}.get(match.lastgroup or "", match.group())
        pieces.append(Piece(form, start, end))
        position = end
    if position < len(text):
        pieces.append(_marks(text, position, len(text)))
    if offsets is None:
        return pieces
    # One character can become several pieces, as ℅ does, and each must keep a width.
    return [
        Piece(form, offsets[start], max(offsets[end], offsets[end - 1] + 1))
        for form, start, end in pieces
    ]


def _marks(text: str, start: int, end: int) -> Piece:
    # A keycap emoji starts with a digit, which must not make the marks look like a word.
    marks = re.sub(r"[\d\ufdd1]", "", text[start:end])
    return Piece(" " * (start == 0) + marks + " " * (end == len(text)), start, end)
