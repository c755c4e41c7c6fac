"""The earlier version of each page, for `--base`."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from itertools import pairwise
from pathlib import Path

from readlevel.assessment.alignment import likeness
from readlevel.assessment.gate.baseline import Departures, only_harder
from readlevel.assessment.gate.findings import Gate, Outcome
from readlevel.cli.check.git import MergeBase
from readlevel.cli.check.pages import Page, read_page, repository_of
from readlevel.cli.check.settings import Settings
from readlevel.core.document import Document
from readlevel.core.errors import TextError, UsageError
from readlevel.readers.formats import DOCUMENT_EXTENSIONS
from readlevel.text.characters import count_han

# The share of their pairs of words that a new page and a deleted one need to be one page.
_LEAST_SHARED = 0.5


class History:
    def __init__(self, revision: str, pages: Sequence[Page], settings: Settings) -> None:
        if (root := repository_of(pages[0].path)) is None:
            raise UsageError(f"--base needs a git repository, and {pages[0].name} is in none.")
        if stray := next((page for page in pages if not page.path.is_relative_to(root)), None):
            raise UsageError(f"--base reads one repository, and {stray.name} is not in {root}.")
        self._base = MergeBase(revision, root)
        self._settings = settings
        self._pages = {page.path.resolve() for page in pages}
        self._old_paths = {new: old for old, new in self._base.changed.items()}

    def is_unchanged(self, page: Page) -> bool:
        return self._base.is_unchanged(page.path.resolve())

    def only_harder(self, page: Page, outcome: Outcome, gate: Gate) -> Outcome:
        document = outcome.item.content
        if not (outcome.findings and isinstance(document, Document)):
            return outcome
        old_path = self._old_paths.get(page.path.resolve())
        before = self._old_pages.get(old_path) if old_path else self._deleted_like(document)
        return only_harder(outcome, before, gate, self._departures)

    @cached_property
    def _old_pages(self) -> dict[Path, Document]:
        paths = [
            old
            for old, new in self._base.changed.items()
            if old.suffix.lower() in DOCUMENT_EXTENSIONS or new in self._pages
        ]
        read = {path: self._read(data, path) for path, data in self._base.read(paths).items()}
        return {path: document for path, document in read.items() if document}

    @cached_property
    def _departures(self) -> Departures:
        return Departures((old, self._now(path)) for path, old in self._old_pages.items())

    @cached_property
    def _deleted(self) -> list[tuple[set[tuple[str, str]], Document]]:
        gone = (old for path, old in self._old_pages.items() if not self._base.changed[path])
        return [(_word_pairs(document), document) for document in gone]

    def _deleted_like(self, document: Document) -> Document | None:
        """Git sees no rename until the new name is added, nor one where most lines changed."""
        pairs = _word_pairs(document)
        shared = [(likeness(pairs, theirs), old) for theirs, old in self._deleted]
        most, likest = max(shared, key=lambda each: each[0], default=(0.0, None))
        return likest if most > _LEAST_SHARED else None

    def _now(self, old_path: Path) -> Document | None:
        with suppress(OSError):
            if path := self._base.changed[old_path]:
                return self._read(path.read_bytes(), path)
        return None

    def _read(self, data: bytes, path: Path) -> Document | None:
        try:
            return read_page(data, path.name, self._settings.rules_for(path).encoding)
        except TextError:
            return None


def _word_pairs(document: Document) -> set[tuple[str, str]]:
    """Pairs of characters serve for Chinese, which has no spaces."""
    return {
        pair
        for block in document.blocks
        for pair in pairwise(block.text if count_han(block.text) else block.text.split())
    }
