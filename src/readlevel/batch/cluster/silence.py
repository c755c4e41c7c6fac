"""Ray prints notes for its programmers, which must not mix with our results and messages."""

import logging
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

from readlevel.batch.environment import environment

_CORE_LOG_LEVEL = "RAY_BACKEND_LOG_LEVEL"
_STDERR_DESCRIPTOR = 2


@contextmanager
def quiet() -> Iterator[None]:
    before = logging.root.manager.disable
    logging.disable(logging.CRITICAL)
    try:
        with (
            environment({_CORE_LOG_LEVEL: os.environ.get(_CORE_LOG_LEVEL, "fatal")}),
            warnings.catch_warnings(action="ignore"),
            Path(os.devnull).open("w", encoding="utf-8") as nowhere,
            redirect_stdout(nowhere),
        ):
            yield
    finally:
        logging.disable(before)


@contextmanager
def without_standard_error() -> Iterator[None]:
    """For the start of Ray's core, which announces there that it will be quiet."""
    with Path(os.devnull).open("wb") as nowhere, os.fdopen(os.dup(_STDERR_DESCRIPTOR)) as real:
        os.dup2(nowhere.fileno(), _STDERR_DESCRIPTOR)
        try:
            yield
        finally:
            os.dup2(real.fileno(), _STDERR_DESCRIPTOR)
