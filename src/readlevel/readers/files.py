"""Opening files, with errors that say what is wrong."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path, PurePath
from typing import BinaryIO

from readlevel.core.errors import TextError, TooLargeError, UnreadableError
from readlevel.core.limits import MAX_FILE_BYTES

_USUAL_BYTES = 65_536


@dataclass(frozen=True, slots=True)
class File:
    """A file that can be read many times: the one at `name`, unless its `content` is given."""

    name: str
    content: bytes | None = None

    @property
    def extension(self) -> str:
        return PurePath(self.name).suffix.lower()

    def open(self) -> BinaryIO:
        return Path(self.name).open("rb") if self.content is None else BytesIO(self.content)

    def size(self) -> int:
        return Path(self.name).stat().st_size if self.content is None else len(self.content)


@contextmanager
def reading(name: str | Path) -> Iterator[None]:
    """Turn the system's errors into ours, and put the file's name before every message."""
    try:
        yield
    except TextError as error:
        raise type(error)(f"{name}: {error}") from error
    except OSError as error:
        raise UnreadableError(f"{name}: {_explain(error)}") from error


def read_whole(file: File) -> bytes:
    with file.open() as stream:
        return read_stream(stream)


def read_stream(stream: BinaryIO) -> bytes:
    # A pipe has no size to ask for, so the limit is applied while reading.
    data = stream.read(min(_USUAL_BYTES, MAX_FILE_BYTES + 1))
    # Python sets aside all that is asked for, which takes longer than reading a page.
    if len(data) == _USUAL_BYTES:
        data += stream.read(MAX_FILE_BYTES + 1 - len(data))
    refuse_large_file(len(data))
    return data


def refuse_large_file(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise TooLargeError(
            f"The file is larger than the limit of {MAX_FILE_BYTES // 1_000_000} MB. "
            "Split it into parts. For many texts, use CSV or JSON Lines, which have no limit."
        )


def _explain(error: OSError) -> str:
    if isinstance(error, FileNotFoundError | NotADirectoryError):
        return "There is no such file. Check the name and the folder."
    if isinstance(error, PermissionError):
        return (
            "There is no permission to read it. "
            "Check its permissions, and close any program that has it open."
        )
    if isinstance(error, IsADirectoryError):
        return "This is a folder. Name a file in it."
    return f"The file cannot be read: {error.strerror or error}."
