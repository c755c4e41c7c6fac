"""Rebuild the bundled models, or those named, from the corpora in READLEVEL_CORPORA."""

import sys

from readlevel.models.store import BUNDLED, save
from readlevel.training.fast.bundled import BUNDLED_MODELS, build


def main(names: list[str]) -> None:
    for name in names or BUNDLED_MODELS:
        print(f"Training {name}", file=sys.stderr)
        save(*build(BUNDLED_MODELS[name]), BUNDLED / name)


if __name__ == "__main__":
    main(sys.argv[1:])
