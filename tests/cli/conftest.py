import io
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from readlevel.cli import main


class Run(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs readlevel in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")
    for name in ("FORCE_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)

    def run(*arguments, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        try:
            status = main(arguments)
        except SystemExit as exit:
            status = exit.code
        return Run(status, *capsys.readouterr())

    return run


@pytest.fixture
def files(tmp_path):
    """Writes strings or bytes to paths in that folder."""

    def write(contents):
        for name, content in contents.items():
            path = Path(tmp_path, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())

    return write
