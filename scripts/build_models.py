"""Rebuild the bundled models, or those named, from the corpora in READLEVEL_CORPORA."""

import sys

from readlevel.models.store import BUNDLED, save
from readlevel.training.best.bundled import BEST_MODELS
from readlevel.training.building import build_best, build_fast
from readlevel.training.fast.bundled import BUNDLED_MODELS


def main(names: list[str]) -> None:
    for name in names or [*BUNDLED_MODELS, *BEST_MODELS]:
        print(f"Training {name}", file=sys.stderr)
        if name in BEST_MODELS:
            save(*build_best(BEST_MODELS[name]), BUNDLED / name)
        else:
            save(*build_fast(BUNDLED_MODELS[name]), BUNDLED / name)


if __name__ == "__main__":
    main(sys.argv[1:])
