"""Rebuild the bundled models, or those named, from the corpora in READLEVEL_CORPORA."""

import sys

from readlevel.models.store import BUNDLED, save
from readlevel.training.best.bundled import BEST_MODELS, build_best
from readlevel.training.fast.bundled import BUNDLED_MODELS, build


def main(names: list[str]) -> None:
    for name in names or [*BUNDLED_MODELS, *BEST_MODELS]:
        print(f"Training {name}", file=sys.stderr)
        built = (
            build_best(BEST_MODELS[name]) if name in BEST_MODELS else build(BUNDLED_MODELS[name])
        )
        save(*built, BUNDLED / name)


if __name__ == "__main__":
    main(sys.argv[1:])
