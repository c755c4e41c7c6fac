"""The files that ship with the server."""

from pathlib import Path

STATIC = Path(__file__).parent / "static"


def sample_text(language: str) -> str:
    """A short text with both very easy and very hard sentences."""
    return (STATIC / "samples" / f"{language}.txt").read_text("utf-8")
