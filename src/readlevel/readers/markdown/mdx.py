"""The JavaScript in an MDX page, which markdown-it would read as a paragraph."""

import re

from markdown_it.rules_block import StateBlock

_DEEPEST_BRACES = 6
# Bounding the search keeps many unclosed tags from taking quadratic time.
_LONGEST_CODE = 5_000


def _braces(depth: int) -> str:
    inner = f"|{_braces(depth - 1)}" if depth > 1 else ""
    return rf"\{{(?:[^{{}}]++{inner})*+\}}"


_BRACES = _braces(_DEEPEST_BRACES)
_CODE = re.compile(
    rf"""
    (?: import\ (?:\w++,?\ )? {_BRACES} \s*+ from\ .*+
      | export\ (?:default\ )? (?: (?:const|let|var)\ \w++\ ?= | function\ \w*+\( | \(\) | \{{ )
        (?: {_BRACES} | [^\n] | \n(?![ \t]*+(?:\n|\Z)) )*+
        # Only a component's tag that is not also HTML: it has a dotted name or an expression.
      | </? [A-Z]\w*+ (?= \.\w | [^<>]*?\{{ ) (?:\.\w++)*+
        (?: [\w\s=:/-]++ | "[^"]*+" | '[^']*+' | {_BRACES} )*+ >
    ) [ \t]*+ (?=\n|\Z)
    """,
    re.VERBOSE,
)


def mdx_code(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """An import, an export, or a component's tag, which takes up whole lines."""
    first = state.bMarks[start] + state.tShift[start]
    last = state.eMarks[end - 1]
    code = _CODE.match(state.src, first, min(first + _LONGEST_CODE, last))
    if not code or code.end() == first + _LONGEST_CODE:
        return False
    if not silent:
        state.line = start + code[0].count("\n") + 1
    return True
