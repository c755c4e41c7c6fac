import json
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

from readlevel.cli import main

GERMAN = "Die Straße führt über eine schöne Brücke in die Stadt, wo wir früher wohnten. " * 3
# Only a broken test waits this long.
PATIENCE = 600


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def write_rows(tmp_path, graded_rows):
    """A table in two languages, in which every hundredth row is not JSON and the next is empty."""

    def write(count, name="rows.jsonl", sentences=3):
        texts = [text for text, _ in graded_rows(min(count, 97), sentences=sentences)] + [GERMAN]
        with (tmp_path / name).open("w", encoding="utf-8") as file:
            for row in range(count):
                text = "" if row % 100 == 8 else texts[row % len(texts)]
                line = json.dumps({"id": f"{row:05}", "text": text})
                file.write(f"{line[:-9] if row % 100 == 7 else line}\n")
        return name

    return write


@pytest.fixture
def score(capsys):
    """Gives the exit status, the output and the messages."""
    return lambda arguments: (main(["score", *arguments.split()]), *capsys.readouterr())


class Command(psutil.Popen):
    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (found := condition()):
            assert self.poll() is None, self.stderr.read()
            assert time.monotonic() < deadline
            time.sleep(0.005)
        return found

    def finish(self):
        """Waits for the workers too, as they hold its standard error open."""
        _, said = self.communicate(timeout=PATIENCE)
        return self.returncode, said


@pytest.fixture
def start():
    """Starts readlevel as a process, which the test may interrupt or kill."""
    started = []

    def run(arguments, **settings):
        program = [sys.executable, "-m", "readlevel", *arguments.split()]
        settings = {"stderr": subprocess.PIPE, "text": True, "start_new_session": True} | settings
        started.append(Command(program, **settings))
        return started[-1]

    # A shell makes a job in the background ignore Ctrl-C, and its children would inherit that.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield run
    signal.signal(signal.SIGINT, handler)
    for command in started:
        with suppress(psutil.NoSuchProcess):
            for process in [*command.children(recursive=True), command]:
                process.kill()
        with command:
            pass
