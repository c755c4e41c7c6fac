"""The paths on a command line, as items to assess."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath

from readlevel.assessment.assessor import Item
from readlevel.assessment.rows import table_items
from readlevel.cli.messages import say, warn
from readlevel.core.document import Document
from readlevel.core.errors import DataError, TextError, UnreadableError, UsageError
from readlevel.readers import find_files, is_table, read_bytes, read_document
from readlevel.readers.files import read_stream, reading
from readlevel.readers.tables import read_table, read_table_bytes
from readlevel.render.wording import counted, listed

STANDARD_INPUT = "-"
_MOST_KINDS = 6


@dataclass(frozen=True, slots=True)
class Source:
    """`path` is None for standard input."""

    name: str
    path: Path | None
    in_folder: bool = False

    @classmethod
    def named(cls, argument: str, stdin_name: str | None = None) -> "Source":
        if argument == STANDARD_INPUT:
            return cls(stdin_name or STANDARD_INPUT, None)
        return cls(str(Path(argument)), Path(argument))

    @property
    def is_table(self) -> bool:
        return is_table(PurePath(self.name))

    def document(self, encoding: str | None, format: str | None = None) -> Document:
        if self.path:
            return read_document(self.path, format=format, encoding=encoding)
        data = _read_standard_input(self.name)
        return read_bytes(data, self.name, format=format, encoding=encoding)


@dataclass(slots=True)
class Reader:
    """Reads sources one after the other. `failed` is whether a file could not be read."""

    encoding: str | None
    text_column: str | None
    id_column: str | None
    failed: bool = False

    def items(self, sources: Sequence[Source]) -> Iterator[Item]:
        for source in sources:
            try:
                if source.is_table:
                    yield from self._rows(source)
                else:
                    yield Item(source.document(self.encoding), source.name)
            except (TextError, DataError) as error:
                self.failed = True
                cause = error if isinstance(error, TextError) else UnreadableError(str(error))
                yield Item(cause, source.name)

    def holds_texts(self, source: Source) -> bool:
        """False for a table that only happens to be in a folder, such as a list of marks."""
        if not (source.path and source.in_folder and source.is_table):
            return True
        try:
            read_table(source.path, encoding=self.encoding).text_column(self.text_column)
        except DataError:
            return False
        except TextError:
            pass  # It is reported when its turn comes.
        return True

    def _rows(self, source: Source) -> Iterator[Item]:
        if source.path:
            table = read_table(source.path, encoding=self.encoding)
        else:
            data = _read_standard_input(source.name)
            table = read_table_bytes(data, source.name, encoding=self.encoding)
        rows = table_items(table, self.text_column, self.id_column)
        for warning in table.warnings:
            warn(f"{source.name}: {warning}")
        if (first := next(rows, None)) is None:
            warn(f"{source.name}: The table has no rows below its header.")
            return
        yield first
        yield from rows


def find_sources(arguments: Sequence[str], stdin_name: str | None) -> list[Source]:
    """Each folder gives its readable files, and says what it left out."""
    if arguments.count(STANDARD_INPUT) > 1:
        raise UsageError("Standard input can be read only once. Give - one time.")
    sources = []
    for source in (Source.named(argument, stdin_name) for argument in arguments):
        try:
            found = find_files(source.path) if source.path and source.path.is_dir() else None
        except (OSError, TextError):
            found = None  # Reading it names the cause.
        if found is None:
            sources.append(source)
            continue
        sources += (Source(str(path), path, in_folder=True) for path in found.paths)
        if found.skipped:
            say(f"{source.name}: {describe_skipped(found.skipped, 'score')}")
    return sources


def describe_skipped(paths: Sequence[Path], command: str) -> str:
    kinds = Counter(path.suffix.lower() or path.name for path in paths).most_common()
    which = listed((f"{number:,} {kind}" for kind, number in kinds), _MOST_KINDS)
    return f"skipped {counted(len(paths), 'file')} that {command} does not read ({which})."


def _read_standard_input(name: str) -> bytes:
    if sys.stdin is None:
        raise UnreadableError("Standard input is closed. Pipe a text in, or name a file.")
    if sys.stdin.isatty():
        say("Type or paste the text. To end it, press Ctrl-D (on Windows, Ctrl-Z and Enter).")
    with reading(name):
        return read_stream(sys.stdin.buffer)
