"""Files and folders that are whole or absent: each is written as a draft, and then renamed."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def draft_in(folder: Path) -> Iterator[Path]:
    """A hidden name that no other writer has. What is still there at the end is removed."""
    draft = folder / f".readlevel-{os.urandom(8).hex()}.draft"
    try:
        yield draft
    finally:
        # The error that left the draft behind is the one to report.
        with suppress(OSError):
            draft.unlink()
        shutil.rmtree(draft, ignore_errors=True)


def write_whole(path: Path, content: bytes) -> None:
    with draft_in(path.parent) as draft:
        draft.write_bytes(content)
        draft.replace(path)
