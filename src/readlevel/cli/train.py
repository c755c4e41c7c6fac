"""`readlevel train`: a model of a user's own labels."""

import argparse
import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from readlevel.cli.labelled import add_data_options, read_data
from readlevel.cli.messages import say, warn
from readlevel.models.store import CARD, bundled_names, check_destination, save
from readlevel.render.terminal.console import make_console, plain, show_grid

if TYPE_CHECKING:
    from readlevel.training.trained import Trained


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", metavar="DIR", type=Path, required=True, help="the model's folder")
    add_data_options(parser)
    parser.add_argument(
        "--group-column",
        metavar="C",
        help="rows that share its value, such as versions of one article, stay in one fold",
    )
    parser.add_argument("--method", choices=("fast",), default="fast", help="default: fast")
    parser.add_argument("--seed", metavar="N", type=int, default=0, help="default: 0")


def run(options: argparse.Namespace) -> int:
    # Imported here, so that --help works without the extra.
    from readlevel.training.checks import check_training_data
    from readlevel.training.fast.own import train_fast

    check_destination(options.out)
    dataset, language = check_training_data(read_data(options), options.lang)
    for warning in dataset.warnings:
        warn(warning)
    scale = dataset.scale
    labels = " < ".join(scale.labels) or f"scores from {scale.low:g} to {scale.high:g}"
    say(f"Training on {len(dataset):,} {language.name} texts: {labels}")
    trained = train_fast(
        dataset, language, name=options.out.resolve().name, seed=options.seed, progress=_show_fits
    )
    for warning in trained.warnings:
        warn(warning)
    save(trained.model, trained.card, options.out)
    _show_result(trained, options.out)
    return 0


def _show_fits(done: int, total: int) -> None:
    if sys.stderr.isatty():
        line = f"Fit {done} of {total}" if done < total else ""
        print(f"\r{line:16}\r", end="", file=sys.stderr, flush=True)


def _show_result(trained: "Trained", folder: Path) -> None:
    from readlevel.training.card import figures_table

    header, [cells] = figures_table([trained.held_out])
    trivial = "mean score" if trained.held_out.dataset.scale.is_numeric else "commonest level"
    name = f"./{folder}" if str(folder) in bundled_names() else str(folder)
    console = make_console(sys.stdout)
    console.print(f"On held-out texts (in brackets: always answering the {trivial})", style="bold")
    show_grid(console, ([*map(plain, row)] for row in zip(header[1:], cells[1:], strict=True)))
    for line in (
        f"\nSaved the model, with its card in {folder / CARD}. To use it:",
        f"  readlevel score FILE --model {shlex.quote(name)}",
    ):
        console.print(line, soft_wrap=True)
