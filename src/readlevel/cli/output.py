"""Where results go: standard output, or a file that is written whole or not at all."""

import io
import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from readlevel.core.errors import UsageError


@contextmanager
def open_output(path: Path | None, *, for_people: bool = False) -> Iterator[TextIO]:
    """UTF-8, except that people get their terminal's encoding. An error leaves `path` as it was."""
    if path is None:
        if not for_people and isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", newline="")
        yield sys.stdout
        return
    if path.is_dir():
        raise UsageError(f"--out {path} is a folder. Name a file in it.")
    try:
        with _open(path) if path.exists() and not path.is_file() else _replacing(path) as file:
            yield file
    except BrokenPipeError:
        raise
    except OSError as error:
        is_missing = isinstance(error, FileNotFoundError)
        cause = "its folder does not exist" if is_missing else error.strerror
        raise UsageError(f"{path} could not be written: {cause}. Choose another --out.") from error


def refuse_overwriting(out: Path | None, inputs: Iterable[Path | int]) -> None:
    """`inputs` are paths or open file descriptors. Links to one file count as that file."""
    if out is None or not out.is_file():
        return
    target = out.stat()
    for each in inputs:
        with suppress(OSError):
            if os.path.samestat(target, os.fstat(each) if isinstance(each, int) else each.stat()):
                raise UsageError(f"--out {out} is one of the inputs. Name another file.")


@contextmanager
def _replacing(path: Path) -> Iterator[TextIO]:
    path = path.resolve()
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(0, "it is read-only")
    draft = path.with_name(f".readlevel-{os.urandom(4).hex()}.part")
    try:
        with _open(draft) as file:
            if path.exists():
                draft.chmod(stat.S_IMODE(path.stat().st_mode))
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _open(path: Path) -> TextIO:
    return path.open("w", encoding="utf-8", errors="replace", newline="")
