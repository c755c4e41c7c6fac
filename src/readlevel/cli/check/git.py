"""What the files of a git repository were at the merge base. Nothing here changes a repository."""

import io
import os
import subprocess
from collections.abc import Collection
from pathlib import Path

from readlevel.core.errors import UsageError

_REGULAR_FILE = b"100"


class MergeBase:
    """Compares with the working tree, so changes that are not yet committed count.

    Paths are absolute. `changed` maps each file that differs to its present path, or to None.
    """

    def __init__(self, revision: str, root: Path) -> None:
        self._root = root
        commit = self._find(revision)
        self._blobs: dict[Path, bytes] = {}
        for entry in self._git("ls-tree", "-r", "-z", commit).split(b"\0")[:-1]:
            about, _, name = entry.partition(b"\t")
            if about.startswith(_REGULAR_FILE):
                self._blobs[self._path(name)] = about.split()[2]
        self.changed: dict[Path, Path | None] = {}
        differences = self._git("diff", "--name-status", "-z", "-M", "-l0", commit, "--")
        fields = iter(differences.split(b"\0")[:-1])
        for status in fields:
            old = self._path(next(fields))
            new = self._path(next(fields)) if status.startswith(b"R") else old
            if old in self._blobs:
                # A file that git was told to forget may still be there.
                self.changed[old] = new if new.exists() else None

    def is_unchanged(self, path: Path) -> bool:
        return path in self._blobs and path not in self.changed

    def read(self, paths: Collection[Path]) -> dict[Path, bytes]:
        wanted = b"".join(self._blobs[path] + b"\n" for path in paths)
        answers = io.BytesIO(self._git("cat-file", "--batch", given=wanted))
        contents = {}
        for path in paths:
            size = answers.readline().split()[-1]
            if not size.isdigit():
                raise UsageError(f"git lacks the old version of {path}. Fetch the whole history.")
            contents[path] = answers.read(int(size) + 1)[:-1]
        return contents

    def _find(self, revision: str) -> str:
        hint = "In CI, fetch the whole history (with actions/checkout, fetch-depth: 0)."
        commit = self._git(
            *("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}"),
            if_silent=f"--base {revision}: git knows no such commit. Check the name. {hint}",
        )
        base = self._git(
            *("merge-base", commit.decode().strip(), "HEAD"),
            if_silent=f"--base {revision} shares no history with HEAD. {hint}",
        )
        return base.decode().strip()

    def _git(self, *arguments: str, given: bytes = b"", if_silent: str = "git failed.") -> bytes:
        command = ["git", "--no-optional-locks", *arguments]
        try:
            done = subprocess.run(command, cwd=self._root, input=given, capture_output=True)
        except FileNotFoundError as error:
            raise UsageError("--base needs git, which is not installed.") from error
        if done.returncode:
            said = done.stderr.decode(errors="replace").strip()
            raise UsageError(f"--base: git {arguments[0]} failed: {said}" if said else if_silent)
        return done.stdout

    def _path(self, name: bytes) -> Path:
        return self._root / os.fsdecode(name)
