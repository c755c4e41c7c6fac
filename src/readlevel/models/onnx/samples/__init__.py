"""Model-written passages from very easy to very hard, one a line, in a file for each language."""

from pathlib import Path


def sample_texts(language: str) -> list[str]:
    return Path(__file__).with_name(f"{language}.txt").read_text("utf-8").splitlines()
