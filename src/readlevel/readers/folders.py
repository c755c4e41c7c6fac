"""Finding the documents and tables in a folder."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from readlevel.readers.files import reading
from readlevel.readers.formats import FORMAT_OF_EXTENSION
from readlevel.readers.tables import is_table

# Besides dot files: Office's lock files, and what Windows and macOS leave in folders and archives.
_HIDDEN_PREFIXES = (".", "~$")
_HIDDEN_NAMES = {"__macosx", "thumbs.db", "desktop.ini"}


@dataclass(frozen=True, slots=True)
class FoundFiles:
    """`skipped` holds files of other kinds, broken links and folders that cannot be listed."""

    paths: tuple[Path, ...]
    skipped: tuple[Path, ...]


def find_files(folder: Path, leave_out: Callable[[Path, bool], bool] | None = None) -> FoundFiles:
    """Everything readable in `folder` and below, sorted. Hidden and lock files are left out.

    So is whatever `leave_out` picks, given each path and whether it is a folder.
    """
    paths: list[Path] = []
    skipped: list[Path] = []
    with reading(folder):
        pending = deque(_visible_entries(folder))
    root = folder.resolve()
    visited: set[Path] = set()
    while pending:
        path = pending.popleft()
        try:
            is_folder = path.is_dir()
            if leave_out and leave_out(path, is_folder):
                continue
            if not is_folder:
                (paths if path.is_file() and _is_readable_kind(path) else skipped).append(path)
            elif (real := path.resolve()) not in visited and not _is_detour(path, root):
                visited.add(real)
                pending.extend(_visible_entries(path))
        except OSError:
            skipped.append(path)
    return FoundFiles(tuple(sorted(paths)), tuple(sorted(skipped)))


def _is_detour(folder: Path, root: Path) -> bool:
    """Whether `folder` is a link back up, or to a folder that is found under its real name."""
    target = folder.resolve()
    return folder.is_symlink() and (root.is_relative_to(target) or target.is_relative_to(root))


def _visible_entries(folder: Path) -> list[Path]:
    return sorted(
        entry
        for entry in folder.iterdir()
        if not entry.name.startswith(_HIDDEN_PREFIXES) and entry.name.lower() not in _HIDDEN_NAMES
    )


def _is_readable_kind(path: Path) -> bool:
    return path.suffix.lower() in FORMAT_OF_EXTENSION or is_table(path)
