"""The options of `readlevel check`, and the order of its steps."""

import argparse
import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from readlevel.assessment.gate.findings import Gate, Outcome
from readlevel.cli.check.history import History
from readlevel.cli.check.pages import Page, find_pages
from readlevel.cli.check.results import Results
from readlevel.cli.check.settings import OWN_FILE, Rules, Settings, find_settings
from readlevel.cli.messages import warn
from readlevel.cli.options import add_reading_options, input_path, read_glossaries
from readlevel.core.errors import UsageError
from readlevel.render.wording import listed


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", type=_path, metavar="PATH", help="a page or a folder (default: as set)")
    add("--max", metavar="LEVEL", help="the highest level allowed, such as B2")
    add("--scale", metavar="NAME", help="the limit's scale, if it fits several")
    add("--base", metavar="REV", help="report only what got harder since the merge base with REV")
    add("--format", choices=("text", "github", "sarif"), default="text")
    add("--config", metavar="FILE", type=Path, help=f"default: {OWN_FILE} or pyproject.toml")
    add_reading_options(parser)
    parser.epilog = "Exit status: 0 passed, 1 text is too hard, 2 something could not be checked."


def run(options: argparse.Namespace) -> int:
    if options.base is not None and not options.base.strip():
        raise UsageError("--base is empty. Name a commit, such as origin/main.")
    settings = _settings(options)
    paths = options.paths or [Path(os.path.relpath(path)) for path in settings.paths] or [Path()]
    pages = find_pages(paths, settings)
    if not pages:
        raise UsageError(
            f"There is no page to check in {listed(map(str, paths), 3)}. It reads Markdown, HTML, "
            "reStructuredText, plain text, docx, odt, EPUB and PDF, unless .gitignore or `exclude` "
            "leaves them out."
        )
    first_pages = {page.rules: page for page in reversed(pages)}
    gates = {rules: _gate(page) for rules, page in first_pages.items()}
    results = Results(options.base)
    if options.base:
        _check_changes(pages, gates, History(options.base, pages, settings), results)
    else:
        for page, outcome in _outcomes(pages, gates):
            results.add(page, outcome)
    results.write(options.format)
    return results.conclude()


def _path(argument: str) -> Path:
    return Path(input_path(argument))


def _settings(options: argparse.Namespace) -> Settings:
    settings = find_settings(options.paths, options.config)
    flags = Rules(
        max=options.max,
        scale=options.scale,
        lang=options.lang,
        model=options.model,
        encoding=options.encoding,
        known_words=tuple(options.known_words),
    )
    return replace(settings, rules=settings.rules.under(flags))


def _gate(page: Page) -> Gate:
    rules = page.rules
    if rules.max is None:
        raise UsageError(
            f"There is no limit for {page.name}. "
            f'Give one, as in --max B2, or write max = "B2" in {OWN_FILE}.'
        )
    gate = Gate(rules.max, rules.scale, rules.lang, rules.model, read_glossaries(rules.known_words))
    if not gate.can_fail:
        warn(f"The limit {rules.max} is the top of its scale, so no text can be above it.")
    return gate


def _outcomes(pages: Sequence[Page], gates: Mapping[Rules, Gate]) -> Iterator[tuple[Page, Outcome]]:
    by_rules = defaultdict(list)
    for page in pages:
        by_rules[page.rules].append(page)
    for rules, group in by_rules.items():
        yield from zip(group, gates[rules].check(map(Page.read, group)), strict=True)


def _check_changes(
    pages: Sequence[Page], gates: Mapping[Rules, Gate], history: History, results: Results
) -> None:
    unchanged: list[Page] = []
    changed: list[Page] = []
    for page in pages:
        (unchanged if history.is_unchanged(page) else changed).append(page)
    for page, outcome in _outcomes(changed, gates):
        results.add(page, history.only_harder(page, outcome, gates[page.rules]))
    # To pass with nothing changed, the gate must at least be able to check some page.
    usable = (
        each.report.status == "ok" and not each.error for _, each in _outcomes(unchanged, gates)
    )
    if results.checked or any(usable):
        results.unchanged = len(unchanged)
