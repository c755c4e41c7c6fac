"""JSON that can be written as it is made."""

import json
import re
from collections.abc import Iterable
from typing import TextIO

from readlevel.assessment.report import Report
from readlevel.render.safety import CONTROLS

# JSON allows some of these raw, but a terminal would obey them, or a reader end its line at one.
_CONTROL = re.compile(f"[{CONTROLS}]")
_ENCODE_LINE = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


def to_json(data: object, *, indent: int | None = None) -> str:
    text = json.dumps(data, ensure_ascii=False, indent=indent) if indent else _ENCODE_LINE(data)
    if text.isascii() and "\x7f" not in text:
        return text
    return _CONTROL.sub(_escape, text)


def _escape(control: re.Match[str]) -> str:
    # Strict parsers refuse the half of a pair that stands for a bad byte in a file name.
    return "\ufffd" if control[0] >= "\ud800" else f"\\u{ord(control[0]):04x}"


def write_json_lines(reports: Iterable[Report], file: TextIO) -> None:
    for report in reports:
        file.write(to_json(report.to_dict()) + "\n")


def write_json(reports: Iterable[Report], file: TextIO, *, indent: int | None = None) -> None:
    """A list of reports. Without `indent`, each has one line."""
    is_empty = True
    for report in reports:
        file.write(("[\n" if is_empty else ",\n") + to_json(report.to_dict(), indent=indent))
        is_empty = False
    file.write("[]\n" if is_empty else "\n]\n")
