"""Markdown's blocks: markdown-it, with rules for the markers of site generators."""

import re
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.ruler import RuleOptionsType
from markdown_it.rules_block import StateBlock, fence, table
from markdown_it.token import Token
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin

from readlevel.core.errors import TooLargeError
from readlevel.readers.markdown.mdx import mdx_code

# A quote is one level, and a list two.
MAX_DEPTH = 100

# Lines that start with a letter, up to a blank line, and with no definition below them.
_PLAIN_PARAGRAPH = re.compile(
    r"""(?:(?!import |export )(?:[^\W\d_]|["'“„]|\((?![\w.:/-]++\)=)).*+\n)++(?=\n|\Z)(?!\s*[:~])"""
)
_MARKER_LINE = re.compile(
    r"""
      :{3,}+ \s*+ (?: \{[^{}]*+\} | [\w.-]++ )? \s*+ \[? (?P<title> [^\[\]{}]*+ ) \]? (?:\{.*)?
    | \[\[?_?(?:TOC|toc)_?\]\]?
    | import\ (?: [^'"]*\ from\ )? ['"][^'"]++['"];?
    | --8<--.*
    | \([\w.:/-]++\)=                 # a target in MyST
    | \*\[[^\[\]]++\]:.*               # the meaning of an abbreviation
    """,
    re.VERBOSE,
)
_INDENTING_MARKER = re.compile(
    r"""(?: (?:!!!|\?\?\?\+?)\ ?[a-zA-Z][\w-]*+(?:\ inline)?(?:\ end)? | ===[+!]?(?=\ ") )
        (?: \ ++"?(?P<title>.*?)"? )?""",
    re.VERBOSE,
)
_PROSE_FENCE = re.compile(
    r"\{(?:admonition|attention|caution|danger|error|hint|important|note|seealso|tip|warning)\}"
    r"\s*(?P<title>.*)"
)
_FENCE_OPTION = re.compile(r":[\w-]+:(?:\s|$)")
# How maths, and code or comments in a template language, begin and end.
_REGIONS = (
    (re.compile(r"\$\$[^$]*$"), re.compile(r"\$\$")),
    (re.compile(r"\\\[$"), re.compile(r"\\\]")),
    (re.compile(r"\\begin\{"), re.compile(r"^\\end\{")),
    (
        re.compile(r"\{%-?\s*(?:highlight|comment)\b"),
        re.compile(r"\{%-?\s*end(?:highlight|comment)"),
    ),
    (re.compile(r"\{\{[<%]\s*highlight\b"), re.compile(r"\{\{[<%]\s*/\s*highlight")),
)


def parse_blocks(text: str, references: dict[str, Any]) -> list[Token]:
    """The block tokens. Link definitions are collected in `references`."""
    return _parser().parse(text, references)


@cache
def _parser() -> MarkdownIt:
    # At its own limit markdown-it drops the rest of the text, so ours must come first.
    parser = MarkdownIt("commonmark", {"maxNesting": 2 * MAX_DEPTH})
    parser.enable("table").use(deflist_plugin).use(footnote_plugin, inline=False, move_to_end=False)
    parser.core.ruler.enableOnly(["block"])
    # No link is followed or rendered, and one that is refused would be read as prose.
    parser.validateLink = lambda url: True  # type: ignore[method-assign]

    ends_paragraph: RuleOptionsType = {"alt": ["paragraph", "reference", "blockquote", "list"]}
    rules = parser.block.ruler
    rules.before("table", "depth", _refuse_deep_nesting)
    rules.before("table", "plain_paragraph", _plain_paragraph)
    rules.at("table", _located_table, {"alt": ["paragraph", "reference"]})
    rules.at("fence", _fence_with_prose, ends_paragraph)
    rules.after("fence", "marker_line", _marker_line, ends_paragraph)
    rules.after("fence", "indenting_marker", _indenting_marker, ends_paragraph)
    rules.after("fence", "region", _region, ends_paragraph)
    rules.before("html_block", "mdx", mdx_code)
    return parser


def _refuse_deep_nesting(state: StateBlock, _start: int, _end: int, _silent: bool) -> bool:
    if state.level > MAX_DEPTH:
        raise TooLargeError(
            f"Quotes or lists in line {state.line + 1} are nested too deeply to read. "
            f"Use at most {MAX_DEPTH // 2} levels."
        )
    return False


def _plain_paragraph(state: StateBlock, start: int, _end: int, _silent: bool) -> bool:
    """A short cut for the commonest block, whose every line each other rule would try."""
    paragraph = not state.level and _PLAIN_PARAGRAPH.match(state.src, state.bMarks[start])
    if paragraph:
        state.line = start + paragraph[0].count("\n")
        token = state.push("inline", "", 0)
        token.content = paragraph[0].rstrip(" \t\n")
        token.map = [start, state.line]
    return bool(paragraph)


def _located_table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Tell each cell where its row begins, which only the parser knows inside a list."""
    known = len(state.tokens)
    found = table(state, start, end, silent)
    for token in state.tokens[known:]:
        if token.type == "inline" and token.map:
            token.meta["column"] = _column(state, token.map[0])
    return found


def _marker_line(state: StateBlock, start: int, _end: int, silent: bool) -> bool:
    """A line such as `:::warning`, around content that is ordinary Markdown."""
    marker = _MARKER_LINE.fullmatch(_line(state, start))
    if marker and not silent:
        _push_title(state, start, marker)
        state.line = start + 1
    return bool(marker)


def _indenting_marker(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A line such as `!!! note`, whose indented body would otherwise be code."""
    marker = _INDENTING_MARKER.fullmatch(_line(state, start))
    if marker and not silent:
        _push_title(state, start, marker)
        outer_indent, state.blkIndent = state.blkIndent, state.sCount[start] + 4
        _parse_body(state, start + 1, end)
        state.blkIndent = outer_indent
    return bool(marker)


def _fence_with_prose(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Fenced code, or one of MyST's admonitions, which look like it."""
    found = fence(state, start, end, silent)
    if found and not silent and (marker := _PROSE_FENCE.search(_line(state, start))):
        after = state.line
        body = start + 1
        body_end = min(after, body + len(state.tokens[-1].content.removesuffix("\n").split("\n")))
        _push_title(state, start, marker)
        while body < body_end and _FENCE_OPTION.match(_line(state, body)):
            body += 1
        _parse_body(state, body, body_end)
        state.line = after
    return found


def _region(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Lines that are not prose, from an opening mark to its closing one."""
    line = _line(state, start)
    closing = next((closing for opening, closing in _REGIONS if opening.match(line)), None)
    if closing is None or closing.search(line, 2):
        return False
    # Remembering a failed search keeps many unclosed marks from taking quadratic time.
    unclosed = state.env.setdefault("unclosed_regions", {})
    if start >= unclosed.get(closing, 0):
        for last in range(start + 1, end):
            if closing.search(_line(state, last)):
                state.line = state.line if silent else last + 1
                return True
        unclosed[closing] = end
    return False


def _parse_body(state: StateBlock, start: int, end: int) -> None:
    outer_end, state.lineMax = state.lineMax, end
    state.level += 1
    state.line = start
    state.md.block.tokenize(state, start, end)
    state.level -= 1
    state.lineMax = outer_end


def _push_title(state: StateBlock, line: int, marker: re.Match[str]) -> None:
    if marker["title"]:
        token = state.push("inline", "", 0)
        token.content = marker["title"]
        token.map = [line, line + 1]
        token.meta["column"] = _column(state, line) + marker.start("title")


def _line(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]].rstrip()


def _column(state: StateBlock, line: int) -> int:
    line_start = state.eMarks[line - 1] + 1 if line else 0
    return state.bMarks[line] + state.tShift[line] - line_start
