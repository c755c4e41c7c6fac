"""Writing what the gate found, and the exit status that follows from it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TextIO

from readlevel.assessment.gate.findings import Finding, Outcome
from readlevel.assessment.scoring import VERY_SHORT
from readlevel.cli.check.pages import Page, repository_of
from readlevel.cli.main import FAILED
from readlevel.cli.messages import Notes, fail, say
from readlevel.cli.output import open_output
from readlevel.core.document import Document
from readlevel.render.findings import github_annotation, github_command
from readlevel.render.json import to_json
from readlevel.render.safety import one_line
from readlevel.render.sarif import sarif_log
from readlevel.render.wording import counted, listed

_TOO_HARD = 1
_MOST_NAMED = 5


@dataclass(slots=True)
class Results:
    """`problems` are pages that could not be checked, and `skipped` those with no prose for us."""

    base: str | None
    findings: list[tuple[Page, Finding]] = field(default_factory=list)
    problems: list[tuple[Page, str]] = field(default_factory=list)
    skipped: dict[str, list[str]] = field(default_factory=dict)
    warnings: Notes = field(default_factory=lambda: Notes("warning"))
    checked: int = 0
    unchanged: int = 0

    def add(self, page: Page, outcome: Outcome) -> None:
        report, document = outcome.report, outcome.item.content
        if outcome.error:
            self.problems.append(
                (page, f"{outcome.error} Such pages need their own limit, or `exclude`.")
            )
        elif not isinstance(document, Document):
            self.problems.append((page, str(document).removeprefix(f"{page.name}: ")))
        elif report.status != "ok":
            why = (
                "no prose" if report.status == "empty" else "a language that the model cannot read"
            )
            self.skipped.setdefault(why, []).append(page.name)
        else:
            self.checked += 1
            self.findings += ((page, finding) for finding in outcome.findings)
            # A short page is normal in documentation, and its wide interval already allows for it.
            self.warnings.add(
                page.name, (w for w in report.warnings if not w.startswith(VERY_SHORT))
            )

    def write(self, format: str) -> None:
        self.findings.sort(key=lambda each: each[0].name)
        with open_output(None, for_people=format == "text") as file:
            if format == "text":
                self._show(file)
            elif format == "github":
                file.writelines(f"{line}\n" for line in self._annotations())
            else:
                findings = ((_in_repository(page), finding) for page, finding in self.findings)
                problems = ((_in_repository(page), cause) for page, cause in self.problems)
                file.write(to_json(sarif_log(findings, problems), indent=1) + "\n")

    def conclude(self) -> int:
        self.warnings.show()
        if self.warnings.unshown:
            say(f"{counted(self.warnings.unshown, 'more warning')} not shown.")
        for why, names in self.skipped.items():
            say(f"skipped {counted(len(names), 'page')} with {why}: {listed(names, _MOST_NAMED)}.")
        by_cause: dict[str, list[str]] = {}
        for page, cause in self.problems:
            by_cause.setdefault(cause, []).append(page.name)
        for cause, names in by_cause.items():
            fail(one_line(f"{listed(names, _MOST_NAMED)}: {cause}"))
        if not (self.checked or self.unchanged):
            fail("No page could be checked, so the check fails.")
            return FAILED
        say(self._summary())
        return FAILED if self.problems else _TOO_HARD if self.findings else 0

    def _show(self, file: TextIO) -> None:
        if self.findings:
            from readlevel.render.terminal.console import make_console
            from readlevel.render.terminal.findings import show_finding

            console = make_console(file)
            for page, finding in self.findings:
                show_finding(console, page.name, finding)

    def _annotations(self) -> Iterator[str]:
        for page, cause in self.problems:
            properties = {"file": _in_repository(page), "title": "Not checked"}
            yield github_command("error", properties, cause)
        for page, finding in self.findings:
            yield github_annotation(_in_repository(page), finding)

    def _summary(self) -> str:
        said = f"Checked {counted(self.checked, 'changed page' if self.base else 'page')}"
        said += f" ({self.unchanged:,} unchanged)" if self.unchanged else ""
        said += f", and could not check {len(self.problems):,}" if self.problems else ""
        sentences = sum(bool(finding.sentence) for _, finding in self.findings)
        amounts = {"sentence": sentences, "whole page": len(self.findings) - sentences}
        what = " and ".join(counted(number, noun) for noun, number in amounts.items() if number)
        since = f" and harder than at {self.base}" if self.base else ""
        verb = "are" if len(self.findings) > 1 else "is"
        return f"{said}: {what or 'nothing'} {verb} clearly above the limit{since}."


def _in_repository(page: Page) -> str:
    """Code hosts find a file by its path from the repository's root."""
    root = repository_of(page.path.parent) or Path.cwd()
    inside = page.path.relative_to(root) if page.path.is_relative_to(root) else page.path
    return inside.as_posix()
