"""The inside of a Markdown paragraph.

markdown-it gives inline tokens no positions. Most stand in the text as they are, one after the
other, so a cursor finds them. The rules for the others are wrapped to record their spans.
"""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline, backtick, image, link
from markdown_it.token import Token

from readlevel.readers.html.outline import Outline
from readlevel.readers.html.scanner import TEMPLATE_TAG, add_tag, closed_elements
from readlevel.readers.pieces import Excerpt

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
_LINE_BREAKS = ("softbreak", "hardbreak")


def add_inline(excerpt: Excerpt, outline: Outline, references: dict[str, Any]) -> None:
    # Each bracket sets off a search for a link, which is slow where brackets are many.
    may_link = "](" in excerpt.text or ("]" in excerpt.text and "references" in references)
    parser = _parser(may_link)
    closed = closed_elements(excerpt.text)
    end = 0
    for token in parser.inline.parse(excerpt.text, parser, references, []):
        start, end = _find(token, excerpt.text, end)
        if token.type == "text" and token.content:
            outline.add_text(excerpt.copy(start, end))
        elif token.type == "text_special":
            outline.add_text([excerpt.replace(start, end, token.content)])
        elif token.type in _LINE_BREAKS:
            outline.add_text([excerpt.replace(start, end, "\n")])
        elif token.type == "code_inline":
            outline.open("code")
            outline.add_text([excerpt.replace(start, end, " ".join(token.content.split()))])
            outline.close("code")
        elif token.type == "html_inline":
            add_tag(token.content, outline, closed)
        elif token.type == "image":
            outline.open("img")


def _find(token: Token, text: str, cursor: int) -> tuple[int, int]:
    """The span of the token that comes next after `cursor`."""
    if span := token.meta.get("span"):
        return span[0], span[1]
    if token.markup == "autolink":
        written = "<" if token.nesting > 0 else ">"
    elif token.type == "link_open":
        written = "["
    else:
        written = "\n" if token.type in _LINE_BREAKS else token.markup or token.content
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
    rules = parser.inline.ruler
    rules.at("backticks", _with_span(backtick))
    rules.at("image", _with_span(image))
    rules.at("link", _with_span(link))
    rules.after("backticks", "not_prose", _with_span(_not_prose))
    return parser if with_links else parser.disable(["image", "link"])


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
