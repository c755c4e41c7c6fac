"""Opening files, with errors that say what is wrong."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from readlevel.core.errors import TextError, TooLargeError, UnreadableError
from readlevel.core.limits import MAX_FILE_BYTES


@contextmanager
def reading(name: str | Path) -> Iterator[None]:
    """Turn the system's errors into ours, and put the file's name before every message."""
    try:
        yield
    except TextError as error:
        raise type(error)(f"{name}: {error}") from error
    except OSError as error:
        raise UnreadableError(f"{name}: {_explain(error)}") from error


def read_whole(path: Path) -> bytes:
    with path.open("rb") as file:
        # A pipe has no size to ask for, so the limit is applied while reading.
        data = file.read(MAX_FILE_BYTES + 1)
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
