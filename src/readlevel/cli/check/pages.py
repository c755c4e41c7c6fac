"""Finding the pages to check, and reading them."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from pathspec import GitIgnoreSpec

from readlevel.assessment.assessor import Item
from readlevel.assessment.gate.switches import apply_switches
from readlevel.cli.check.settings import Rules, Settings, matches
from readlevel.cli.inputs import describe_skipped
from readlevel.cli.messages import say
from readlevel.core.document import Document
from readlevel.core.errors import TextError, UsageError
from readlevel.readers import find_files, is_table, parse, read_bytes
from readlevel.readers.documents import format_of
from readlevel.readers.files import File, read_whole, reading


@dataclass(frozen=True, slots=True)
class Page:
    """`name` is the path as the user would write it, and `path` is absolute."""

    name: str
    path: Path
    rules: Rules

    def read(self) -> Item:
        try:
            with reading(self.name):
                data = read_whole(File(self.name))
            return Item(read_page(data, self.name, self.rules.encoding), self.name)
        except TextError as error:
            return Item(error, self.name)


def read_page(data: bytes, name: str, encoding: str | None) -> Document:
    document = read_bytes(data, name, encoding=encoding)
    if document.is_extracted:
        return document
    return apply_switches(document, partial(parse, format=format_of(name, document.source)))


def find_pages(paths: Sequence[Path], settings: Settings) -> list[Page]:
    """Each page once. One that is named is checked even if git ignores it."""
    glossaries = {
        path.resolve()
        for rules in (settings.rules, *(rules for _, rules in settings.overrides))
        for path in rules.known_words
    }
    pages: dict[Path, Page] = {}
    for given in paths:
        if is_table(given) and not given.is_dir():
            raise UsageError(f"{given} is a table, and check reads pages. Use readlevel score.")
        if not given.exists():
            raise UsageError(f"{given}: There is no such file or folder. Check the name.")
        place = (
            given.resolve() if given.is_dir() else given.absolute().parent.resolve() / given.name
        )
        for name in _in_folder(given, place, settings) if given.is_dir() else [given]:
            path = place.joinpath(*name.parts[len(given.parts) :])
            if path not in glossaries and not settings.excludes(path):
                pages.setdefault(path, Page(str(name), path, settings.rules_for(path)))
    return list(pages.values())


def repository_of(path: Path) -> Path | None:
    return next((folder for folder in (path, *path.parents) if (folder / ".git").exists()), None)


def _in_folder(folder: Path, place: Path, settings: Settings) -> Iterable[Path]:
    ignored = _Ignored(place, repository_of(place) or settings.root)

    def leave_out(name: Path, is_folder: bool) -> bool:
        path = place.joinpath(*name.parts[len(folder.parts) :])
        return ignored(path, is_folder) or settings.excludes(path, is_folder=is_folder)

    found = find_files(folder, leave_out)
    unread = [path for path in found.skipped if os.path.isdir(path)]  # noqa: PTH112
    if unread:
        raise UsageError(f"{unread[0]} cannot be listed. Check its permissions, or exclude it.")
    if skipped := [*found.skipped, *filter(is_table, found.paths)]:
        say(f"{folder}: {describe_skipped(skipped, 'check')}")
    return (path for path in found.paths if not is_table(path))


class _Ignored:
    """The .gitignore files from the repository's root down. It needs no git."""

    def __init__(self, folder: Path, top: Path) -> None:
        self._top = top if folder.is_relative_to(top) else folder
        self._patterns_in = cache(self._read)
        # A folder that the user names is wanted, even if a file above ignores it.
        if self(folder, True):
            self._top = folder
            self._patterns_in.cache_clear()

    def __call__(self, path: Path, is_folder: bool) -> bool:
        for folder, patterns in self._patterns_in(path.parent):
            if (is_ignored := matches(patterns, folder, path, is_folder=is_folder)) is not None:
                return is_ignored
        return False

    def _read(self, folder: Path) -> list[tuple[Path, GitIgnoreSpec]]:
        """The patterns that reach into `folder`, the nearest first."""
        if not folder.is_relative_to(self._top):
            return []
        lines = []
        for file in (folder / ".git" / "info" / "exclude", folder / ".gitignore"):
            with suppress(OSError):
                lines += file.read_text("utf-8-sig", "surrogateescape").splitlines()
        own = [(folder, GitIgnoreSpec.from_lines(filter(_is_pattern, lines)))] if lines else []
        return own + (self._patterns_in(folder.parent) if folder != self._top else [])


def _is_pattern(line: str) -> bool:
    """Git passes over a line that it cannot read."""
    try:
        GitIgnoreSpec.from_lines([line])
    except ValueError:
        return False
    return True
