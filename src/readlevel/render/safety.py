"""Keeping users' text from being taken for commands."""

import re

# Control codes, marks that reorder text, and the halves that stand for bad bytes in a file name.
CONTROLS = "\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff"
_CONTROL = re.compile(f"[{CONTROLS}]")
_BREAKS = re.compile(r"[ \t]*[\t\n\r\v\f\x85\u2028\u2029]\s*")
_FORMULA_START = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")


def without_controls(text: str) -> str:
    """Tabs and line ends stay."""
    return _CONTROL.sub("\ufffd", text)


def one_line(text: str) -> str:
    """Text that a terminal or a log shows on one line, and does not obey."""
    return text if text.isprintable() else without_controls(_BREAKS.sub(" ", text))


def looks_like_formula(text: str) -> bool:
    return bool(_FORMULA_START.match(text))


def spreadsheet_cell(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running the text as a formula."""
    return "'" * looks_like_formula(text) + without_controls(text)
