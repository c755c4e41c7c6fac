"""The fuzzer's fragments and checks, which the property tests share."""

from pathlib import Path
from runpy import run_path
from types import SimpleNamespace

import pytest

FUZZ = Path(__file__).parents[2] / "fuzz"


@pytest.fixture(scope="session")
def fuzz():
    names = run_path(str(FUZZ / "fragments.py")) | run_path(str(FUZZ / "invariants.py"))
    return SimpleNamespace(**names)
