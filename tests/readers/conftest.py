import re

import pytest

from readlevel.readers import parse


@pytest.fixture(scope="session")
def prose():
    """The texts of a source's blocks."""
    return lambda source, format="txt": [block.text for block in parse(source, format).blocks]


@pytest.fixture(scope="session")
def places():
    """Where in the source each `word` of the prose is said to stand."""

    def find(source, format, word):
        return [
            block.source_span(*match.span())
            for block in parse(source, format).blocks
            for match in re.finditer(word, block.text)
        ]

    return find
