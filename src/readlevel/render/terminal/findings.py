"""A finding of the gate, starting with the `path:line:column` that editors can open."""

from rich.console import Console
from rich.text import Text

from readlevel.assessment.gate.findings import Finding
from readlevel.render.findings import headline, reasons
from readlevel.render.safety import one_line
from readlevel.render.terminal.console import plain, sentence_text, show_line

# GitHub's runner obeys a line that starts with "::", and "##[" anywhere in one.
_COMMAND, _NO_COMMAND = "##[", "##("


def show_finding(console: Console, path: str, finding: Finding) -> None:
    """No line is wrapped, so each starts with words of ours and is found whole by grep."""
    path = one_line(path).replace(_COMMAND, _NO_COMMAND)
    place = f"{'./' * path.lstrip().startswith('::')}{path}:{finding.start.line}"
    place += f":{finding.start.column}: "
    show_line(console, Text.assemble((place, "bold"), (headline(finding), "red")))
    if finding.sentence:
        text = sentence_text(finding.sentence, underline=bool(console.color_system))
        text.plain = text.plain.replace(_COMMAND, _NO_COMMAND)
        show_line(console, Text.assemble(("  | ", "dim"), text))
    for reason in reasons(finding):
        show_line(console, plain(f"  › {reason}", "cyan"))
    show_line(console, Text())
