"""The inside of a Markdown paragraph.

markdown-it gives inline tokens no positions. Most stand in the text as they are, one after the
other, so a cursor finds them. The rules for the others are wrapped to record their spans.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import accumulate
from typing import Any, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_inline import (
    StateInline,
    autolink,
    backtick,
    emphasis,
    entity,
    escape,
    html_inline,
    image,
    link,
    strikethrough,
)
from markdown_it.rules_inline import text as plain_text
from markdown_it.token import Token

from readlevel.core.document import Anchor
from readlevel.readers.html.outline import Outline
from readlevel.readers.html.scanner import TEMPLATE_TAG, add_tag, closed_elements
from readlevel.readers.pieces import BlockBuilder, Excerpt, Piece, tidy

Rule = Callable[[StateInline, bool], bool]

_NOT_PROSE = re.compile(
    rf"""
      \A\[[ xX]\](?=\s)                                      # task box
    | \A\[![a-zA-Z]++\][+-]?(?![(\[])                        # [!NOTE]
    | \[\^[^\s\[\]]++\]                                      # footnote mark
    | \{{[a-z:-]++\}}(?=`)                                   # MyST role
    | \{{:?\ *+(?:[\#.][\w-]|[\w-]++=|/\*)[^{{}}\n]*+\}}     # attributes, MDX comment
    | {TEMPLATE_TAG}
    | (?<![\w:]):[a-z][a-z0-9_+-]*+:(?![\w:])                # emoji code
    | \$\$[^$]++\$\$
    | \$(?!\s)[^$`]++(?<![\s\\])\$(?![0-9a-zA-Z])            # maths, but not two prices
    """,
    re.VERBOSE,
)
# Where any rule can begin. markdown-it would also stop at each hyphen and line break.
_MARKUP_START = re.compile(r"[\\`*_~\[\]<&{$]|!\[|:[a-z]")
# markdown-it lets no NUL through, so it can mark the ends of inline code.
_CODE_EDGE = "\0"
_SHOWN_AS = {"hardbreak": "\n", "image": " "}


class Prose(NamedTuple):
    """A block without its anchors."""

    text: str
    code: tuple[tuple[int, int], ...] = ()


def find_prose(text: str, references: dict[str, Any]) -> Prose | None:
    """What a reader sees of a paragraph, or None if it holds HTML."""
    if not _MARKUP_START.search(text):
        return Prose(tidy(text))
    parts = []
    for token in _parse(text, references):
        if token.type in ("text", "text_special"):
            parts.append(token.content)
        elif token.type == "html_inline":
            return None
        elif token.type == "code_inline" and (code := " ".join(token.content.split())):
            parts.append(f"{_CODE_EDGE}{code}{_CODE_EDGE}")
        elif token.type in _SHOWN_AS:
            parts.append(_SHOWN_AS[token.type])
    parts = tidy("".join(parts)).split(_CODE_EDGE)
    edges = list(accumulate(map(len, parts)))
    return Prose("".join(parts), tuple(zip(edges[::2], edges[1::2], strict=False)))


def find_anchors(excerpt: Excerpt, references: dict[str, Any]) -> Sequence[Anchor]:
    """The anchors for the text that `find_prose` gave."""
    builder = BlockBuilder()
    for token, pieces in _located_tokens(excerpt, references):
        if token.type == "image":
            builder.add_space()
        for piece in pieces:
            builder.add(piece)
    return builder.finish()[0].anchors


def add_inline(excerpt: Excerpt, outline: Outline, references: dict[str, Any]) -> None:
    closed = closed_elements(excerpt.text)
    for token, pieces in _located_tokens(excerpt, references):
        if token.type == "code_inline":
            outline.open("code")
            outline.add_text(pieces)
            outline.close("code")
        elif token.type == "html_inline":
            add_tag(token.content, outline, closed)
        elif token.type == "image":
            outline.open("img")
        elif pieces:
            outline.add_text(pieces)


def _parse(text: str, references: dict[str, Any]) -> list[Token]:
    # Each bracket sets off a search for a link, which is slow where brackets are many.
    parser = _parser("](" in text or ("]" in text and "references" in references))
    return parser.inline.parse(text, parser, references, [])


def _located_tokens(
    excerpt: Excerpt, references: dict[str, Any]
) -> Iterator[tuple[Token, list[Piece]]]:
    """Each token, with what a reader sees of it."""
    end = 0
    for token in _parse(excerpt.text, references):
        start, end = _find(token, excerpt.text, end)
        if token.type == "text":
            yield token, list(excerpt.copy(start, end))
        elif token.type == "code_inline":
            yield token, [excerpt.replace(start, end, " ".join(token.content.split()))]
        elif token.type in ("text_special", "hardbreak"):
            yield token, [excerpt.replace(start, end, token.content or "\n")]
        else:
            yield token, []


def _find(token: Token, text: str, cursor: int) -> tuple[int, int]:
    """The span of the token that comes next after `cursor`."""
    if span := token.meta.get("span"):
        return span[0], span[1]
    if token.markup == "autolink":
        written = "<" if token.nesting > 0 else ">"
    elif token.type == "link_open":
        written = "["
    else:
        written = "\n" if token.type == "hardbreak" else token.markup or token.content
    start = text.index(written, cursor)
    return start, start + len(written)


@cache
def _parser(with_links: bool) -> MarkdownIt:
    # Past this preset's nesting limit, inline markup is read as text: nothing is lost.
    parser = MarkdownIt("commonmark").enable("strikethrough")
    # Addresses must stay as they are written, and one that is refused would be read as prose.
    parser.normalizeLinkText = lambda link: link  # type: ignore[method-assign]
    parser.normalizeLink = lambda url: url  # type: ignore[method-assign]
    parser.validateLink = lambda url: True  # type: ignore[method-assign]
    parser.inline.terminator_re = _MARKUP_START
    by_sign: dict[str, list[Rule]] = {
        "\\": [escape],
        "`": [_with_span(backtick)],
        "~": [strikethrough.tokenize],
        "<": [autolink, html_inline],
        "&": [entity],
        **{sign: [emphasis.tokenize] for sign in "*_"},
        **{sign: [_with_span(_not_prose)] for sign in "[{:$"},
    }
    if with_links:
        by_sign["["].append(_with_span(link))
        by_sign["!"] = [_with_span(image)]

    def rule_for_sign(state: StateInline, silent: bool) -> bool:
        """markdown-it would try every rule at every sign."""
        for rule in by_sign.get(state.src[state.pos], ()):
            if rule(state, silent):
                return True
        return plain_text(state, silent)

    parser.inline.ruler.at("text", rule_for_sign)
    parser.inline.ruler.enableOnly("text")
    return parser


def _with_span(rule: Rule) -> Rule:
    """Make a rule note all that it consumed on the last token that it adds."""

    def located(state: StateInline, silent: bool) -> bool:
        start, known = state.pos, len(state.tokens)
        found = rule(state, silent)
        if found and len(state.tokens) > known:
            state.tokens[-1].meta["span"] = start, state.pos
        return found

    return located


def _not_prose(state: StateInline, silent: bool) -> bool:
    match = _NOT_PROSE.match(state.src, state.pos, state.posMax)
    if match:
        if not silent:
            state.push("not_prose", "", 0)
        state.pos = match.end()
    return bool(match)
