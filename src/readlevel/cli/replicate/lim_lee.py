"""`readlevel replicate lim-lee`."""

import argparse
from dataclasses import replace
from pathlib import Path

from readlevel.cli.experiment import add_run_options, run_grid
from readlevel.cli.messages import warn
from readlevel.core.errors import UsageError

SUMMARY = "ordinal losses for readability levels (Lim & Lee 2024)"


def add_arguments(study: argparse.ArgumentParser) -> None:
    filters = {
        "--corpus": "of cambridge, commoncore, onestop, cmt and cmer (default: all)",
        "--encoder": "any encoders (default: bert, roberta, bart, xlnet and macbert)",
        "--loss": "any losses (default: the paper's ten)",
        "--seed": "default: 0",
    }
    for flag, meaning in filters.items():
        study.add_argument(flag, metavar="A,B", type=_listed, action="extend", help=meaning)
    study.add_argument(
        "--recipe",
        choices=("paper", "default", "frozen", "frozen-512"),
        default="paper",
        help="default: paper",
    )
    study.add_argument(
        "--protocol",
        choices=("published", "clean"),
        default="published",
        help="clean tests every text, and keeps each article in one fold (default: published)",
    )
    study.add_argument(
        "--cmt", metavar="DIR", type=Path, help="your copy of CMT: a subfolder a grade"
    )
    study.add_argument(
        "--out",
        metavar="DIR",
        type=Path,
        default=Path("lim-lee-results"),
        help="where the folds are stored (default: lim-lee-results)",
    )
    add_run_options(study)


def run(options: argparse.Namespace) -> int:
    # Imported here, so that --help works without the extra.
    from readlevel.evaluation.experiment.config import expand_losses
    from readlevel.evaluation.experiment.grid import Encoder
    from readlevel.evaluation.replication import lim_lee

    full = lim_lee.full_grid()
    if not all(seed.isdecimal() for seed in options.seed or ()):
        raise UsageError("--seed takes whole numbers from 0 up, such as 0,1,2.")
    named = [Encoder.named(name, Path()) for name in options.encoder or ()]
    encoders = tuple(dict.fromkeys(named)) or full.encoders
    corpora = lim_lee.choose_corpora(options.corpus, options.cmt)
    if not options.corpus:
        corpora = tuple(each for each in corpora if any(e.reads(each.lang) for e in encoders))
        if not options.cmt and any(encoder.reads("zh") for encoder in encoders):
            warn("CMT is not public, and is left out. If you have it, add --cmt DIR.")
    grid = replace(
        full,
        out=options.out,
        corpora=corpora,
        encoders=encoders,
        losses=expand_losses(options.loss or full.losses),
        seeds=tuple(dict.fromkeys(map(int, options.seed or full.seeds))),
        recipes=(options.recipe,),
        protocols=(options.protocol,),
    )
    return run_grid(grid, options, lim_lee.reference, lim_lee.notes)


def _listed(written: str) -> list[str]:
    return [item.strip() for item in written.split(",")]
