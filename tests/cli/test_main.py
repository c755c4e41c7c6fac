import errno
import json
import os
import subprocess
import sys

import pytest

from readlevel.cli import score

PROGRAM = [sys.executable, "-m", "readlevel"]


def test_no_command_shows_the_commands(command):
    status, _, err = command()
    assert status == 2
    assert "To begin" in err
    assert command("--version").out.startswith("readlevel 0.")


@pytest.mark.parametrize(
    ("fault", "status", "said"),
    [
        (KeyboardInterrupt(), 130, "interrupted"),
        (OSError(errno.ENOSPC, "No space left on device"), 2, "Make room"),
        (MemoryError(), 2, "out of memory"),
    ],
)
def test_a_fault_ends_in_one_line(command, monkeypatch, fault, status, said):
    def fail(_):
        raise fault

    monkeypatch.setattr(score, "run", fail)
    run = command("score", "a.txt")
    assert (run.status, run.err.count("\n")) == (status, 1)
    assert said in run.err


@pytest.mark.parametrize("format", ["text", "jsonl"])
def test_a_closed_pipe_ends_in_one_line(format):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run(
        [*PROGRAM, "score", "-", "--format", format],
        input=b"We ran home and had tea. " * 9,
        stdout=writing,
        stderr=subprocess.PIPE,
    )
    os.close(writing)
    assert done.returncode == 141
    assert done.stderr.splitlines() == [b"readlevel: stopped, because the output was closed."]


def test_an_ascii_terminal_gets_ascii_and_a_program_gets_utf8():
    def output(*options):
        return subprocess.run(
            [*PROGRAM, "score", "-", "--lang", "en", "--sentences", *options],
            input="The café 中 has an aquifer.".encode(),
            env=os.environ | {"PYTHONIOENCODING": "ascii"},
            capture_output=True,
            check=True,
        ).stdout

    view = output().decode("ascii")
    assert "The cafe ? has an aquifer." in view
    assert '"aquifer"' in view
    assert "café 中" in json.loads(output("--format", "json"))[0]["sentences"][0]["text"]
