"""The gate's findings as a SARIF 2.1.0 log."""

import os
import re
from collections.abc import Iterable
from typing import Any
from urllib.parse import quote

from readlevel import __version__
from readlevel.assessment.gate.findings import Finding
from readlevel.render.findings import headline, quotation, reasons, subject

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_SUBJECTS = ("page", "sentence")
_HELP = (
    "Use shorter sentences and commoner words. Add terms that your readers know to the glossary, "
    "or put the passage between the comments `readlevel off` and `readlevel on`."
)


def sarif_log(
    findings: Iterable[tuple[str, Finding]], problems: Iterable[tuple[str, str]] = ()
) -> dict[str, Any]:
    """Both come with their paths. `problems` say why a page could not be checked."""
    notifications = [
        {"level": "error", "message": _message(cause), "locations": [_location(path)]}
        for path, cause in problems
    ]
    driver = {"name": "readlevel", "version": __version__, "rules": list(map(_rule, _SUBJECTS))}
    run = {
        "tool": {"driver": driver},
        "invocations": [
            {"executionSuccessful": not notifications, "toolExecutionNotifications": notifications}
        ],
        "columnKind": "unicodeCodePoints",
        "results": [_result(path, finding) for path, finding in findings],
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _rule(of: str) -> dict[str, Any]:
    return {
        "id": f"hard-{of}",
        "name": f"Hard{of.title()}",
        "shortDescription": {"text": f"A {of} is too hard to read."},
        "fullDescription": {"text": f"The 80% interval of the {of}'s level is above the limit."},
        "help": {"text": _HELP},
        "defaultConfiguration": {"level": "error"},
    }


def _result(path: str, finding: Finding) -> dict[str, Any]:
    start, end, level = finding.start, finding.end, finding.level
    region = {"startLine": start.line}
    if finding.is_extracted:
        # Code scanning needs a line, and such a file has none.
        region = {"startLine": 1}
    elif finding.sentence:
        region |= {"startColumn": start.column, "endLine": end.line, "endColumn": end.column}
    return {
        "ruleId": f"hard-{subject(finding)}",
        "ruleIndex": _SUBJECTS.index(subject(finding)),
        "level": "error",
        "message": _message(" ".join([headline(finding), *quotation(finding), *reasons(finding)])),
        "locations": [_location(path, region=region)],
        "properties": {
            "scale": finding.limit.scale.name,
            "limit": finding.limit.label,
            "label": level.label,
            "value": level.value,
            "interval": list(level.interval),
        },
    }


def _location(path: str, **more: object) -> dict[str, Any]:
    return {"physicalLocation": {"artifactLocation": {"uri": quote(os.fsencode(path))}, **more}}


def _message(text: str) -> dict[str, str]:
    """In a message, square brackets make a link and braces a placeholder."""
    return {"text": re.sub(r"[\\\[\]]", r"\\\g<0>", re.sub("[{}]", r"\g<0>\g<0>", text))}
