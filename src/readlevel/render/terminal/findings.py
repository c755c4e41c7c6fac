"""A finding of the gate, starting with the `path:line:column` that editors can open."""

from rich.console import Console
from rich.text import Text

from readlevel.assessment.gate.findings import Finding
from readlevel.render.findings import headline, reasons
from readlevel.render.safety import one_line
from readlevel.render.terminal.console import excerpt, show_line

# GitHub's runner obeys a line that starts with "::", and "##[" anywhere in one.
_COMMAND, _NO_COMMAND = "##[", "##("


def show_finding(console: Console, path: str, finding: Finding) -> None:
    """No line is wrapped, so each starts with words of ours and is found whole by grep."""
    path = one_line(path).replace(_COMMAND, _NO_COMMAND)
    place = f"{'./' * path.lstrip().startswith('::')}{path}"
    place += ": " if finding.is_extracted else f":{finding.start.line}:{finding.start.column}: "
    lines = [[(place, "bold"), (headline(finding), "red")]]
    if finding.sentence:
        lines.append(
            [("  | ", "dim"), (excerpt(finding.sentence).replace(_COMMAND, _NO_COMMAND), "")]
        )
    lines += ([(f"  › {reason}", "cyan")] for reason in reasons(finding))
    if console.color_system:
        for line in [*lines, []]:
            show_line(console, Text.assemble(*line))
    else:
        # A first run on a large manual can print thousands of these.
        console.file.writelines("".join(text for text, _ in line) + "\n" for line in [*lines, []])
