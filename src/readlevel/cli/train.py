"""`readlevel train`: a model of a user's own labels."""

import argparse
import math
import re
import shlex
import shutil
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from readlevel.cli.labelled import add_data_options, read_data
from readlevel.cli.messages import say, warn
from readlevel.core.errors import UsageError
from readlevel.corpora import augmentation
from readlevel.models.store import CARD, bundled_names, check_destination, save
from readlevel.render.terminal.console import make_console, plain, show_grid

if TYPE_CHECKING:
    from readlevel.training.trained import Trained

_ENCODER_OPTIONS = ("encoder", "loss", "recipe", "folds")
_MEMBERS = ["fast", "linguistic", "encoder"]
_PAPER_MEMBERS = ["linguistic", "encoder"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", metavar="DIR", type=Path, required=True, help="the model's folder")
    add_data_options(parser)
    parser.add_argument(
        "--group-column",
        metavar="C",
        help="rows that share its value, such as versions of one article, stay in one fold",
    )
    parser.add_argument(
        "--method",
        choices=("fast", "linguistic", "encoder", "ensemble"),
        help="fast takes seconds; linguistic says which features matter; encoder fine-tunes a "
        "pretrained network; ensemble averages several (default: fast)",
    )
    parser.add_argument("--seed", metavar="N", type=int, default=0, help="default: 0")
    parser.add_argument(
        "--augment",
        choices=(augmentation.CORPUS,),
        help="German only: also learn from as many sentences of that corpus as DATA has rows",
    )
    encoder = parser.add_argument_group("for an encoder, alone or in an ensemble")
    encoder.add_argument(
        "--encoder",
        metavar="NAME|DIR",
        help="bert, roberta, xlm-roberta, bart, xlnet, macbert, a name on the Hugging Face Hub, "
        "or a folder (default: one for the language)",
    )
    encoder.add_argument(
        "--loss",
        metavar="NAME",
        help="for levels: ce, oll-α, soft-β, zeng, emd or wkl; add -learnt to learn the distances "
        "between levels (default: oll-1, and rmse for scores)",
    )
    encoder.add_argument(
        "--recipe",
        choices=("default", "frozen", "frozen-512", "paper"),
        help="frozen trains only the head, and frozen-512 on the first 512 tokens; paper is that "
        "of Lim & Lee (2024) for levels, and of Asghari & Hewett (2022) for scores",
    )
    encoder.add_argument(
        "--folds",
        metavar="K",
        type=int,
        help="train a network on each of K folds, and average them",
    )
    ensemble = parser.add_argument_group("for --method ensemble, which each of these implies")
    ensemble.add_argument(
        "--members",
        metavar="A,B",
        type=lambda written: [name.strip() for name in written.split(",")],
        help="methods, encoder=NAME, bundled models or models' folders "
        f"(default: {','.join(_MEMBERS)}; with two weights, {','.join(_PAPER_MEMBERS)})",
    )
    ensemble.add_argument(
        "--weights",
        metavar="A:B",
        type=_weights,
        help="learnt, or a number for each member, such as the paper's 30:70 (default: learnt)",
    )


def run(options: argparse.Namespace) -> int:
    # Imported here, so that --help works without the extra.
    from readlevel.training.augmenting import extra_rows
    from readlevel.training.checks import check_training_data
    from readlevel.training.ensemble.own import train_ensemble
    from readlevel.training.methods import Order, train_method
    from readlevel.training.progress import Progress

    encoder = {name: getattr(options, name) for name in _ENCODER_OPTIONS}
    encoder = {name: value for name, value in encoder.items() if value is not None}
    members = options.members or (_PAPER_MEMBERS if len(options.weights or ()) == 2 else _MEMBERS)
    method = _method(options, encoder, members)
    check_destination(options.out)
    dataset, language = check_training_data(read_data(options), options.lang)
    for warning in dataset.warnings:
        warn(warning)
    extra = extra_rows(dataset, language, options.seed) if options.augment else None
    labels = " < ".join(dataset.scale.labels) or dataset.scale.extent
    say(f"Training on {len(dataset):,} {language.name} texts: {labels}")
    out = options.out.resolve()
    work = out.with_name(f".{out.name}.training")
    progress = Progress(sys.stderr)
    order = Order(dataset, language, out.name, work, options.seed, extra, encoder, progress)
    try:
        if method == "ensemble":
            trained = train_ensemble(order, members, options.weights)
        else:
            trained = train_method(method, order)
    except KeyboardInterrupt:
        if work.exists():
            say(f"Stopped. The same command resumes from {work}.")
        raise
    progress.clear()
    for warning in trained.warnings:
        warn(warning)
    save(trained.model, trained.card, options.out)
    shutil.rmtree(work, ignore_errors=True)
    _show_result(trained, options.out)
    return 0


def _method(options: argparse.Namespace, encoder: dict[str, Any], members: list[str]) -> str:
    """The one that was named, or that the other options imply."""
    of_ensemble = [name for name in ("members", "weights") if getattr(options, name) is not None]
    method: str = options.method or (
        "ensemble" if of_ensemble else "encoder" if encoder else "fast"
    )
    if of_ensemble and method != "ensemble":
        raise UsageError(f"--{of_ensemble[0]} is for --method ensemble. Leave out one of them.")
    used = members if method == "ensemble" else [method]
    if encoder and not any(name.partition("=")[0] == "encoder" for name in used):
        raise UsageError(
            f"--{next(iter(encoder))} is for --method encoder, or for an ensemble with an encoder. "
            "Leave it out."
        )
    return method


def _weights(written: str) -> list[float]:
    """Empty where they are to be learnt."""
    if written == "learnt":
        return []
    try:
        weights = [float(part) for part in re.split("[:,]", written)]
    except ValueError:
        weights = []
    if not (any(weights) and all(0 <= weight < math.inf for weight in weights)):
        raise argparse.ArgumentTypeError("give learnt, or numbers from 0 up, such as 30:70")
    return weights


def _show_result(trained: "Trained", folder: Path) -> None:
    from readlevel.training.card import figures_table

    held_out = trained.held_out
    header, [cells] = figures_table([held_out])
    name = f"./{folder}" if str(folder) in bundled_names() else str(folder)
    console = make_console(sys.stdout)
    title = f"On {len(held_out.gold):,} held-out texts"
    console.print(f"{title} (in brackets: always answering the {held_out.trivial})", style="bold")
    show_grid(console, ([*map(plain, row)] for row in zip(header[1:], cells[1:], strict=True)))
    for finding in ["", *trained.findings] if trained.findings else ():
        console.print(plain(finding))
    for line in (
        f"\nSaved the model, with its card in {folder / CARD}. To use it:",
        f"  readlevel score FILE --model {shlex.quote(name)}",
    ):
        console.print(line, soft_wrap=True)
