"""`readlevel train`: a model of a user's own labels."""

import argparse
import shlex
import shutil
import sys
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from readlevel.cli.labelled import add_data_options, read_data
from readlevel.cli.messages import say, warn
from readlevel.core.dataset import Dataset
from readlevel.core.errors import UsageError
from readlevel.models.store import CARD, bundled_names, check_destination, save
from readlevel.render.terminal.console import make_console, plain, show_grid
from readlevel.text.language import Language

if TYPE_CHECKING:
    from readlevel.training.trained import Trained

_ENCODER_OPTIONS = ("encoder", "loss", "recipe")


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
        choices=("fast", "encoder"),
        help="fast takes seconds; encoder fine-tunes a pretrained network (default: fast)",
    )
    parser.add_argument("--seed", metavar="N", type=int, default=0, help="default: 0")
    encoder = parser.add_argument_group("for --method encoder, which each of these implies")
    encoder.add_argument(
        "--encoder",
        metavar="NAME|DIR",
        help="bert, roberta, bart, xlnet, macbert, a name on the Hugging Face Hub, or a folder "
        "(default: one for the language)",
    )
    encoder.add_argument(
        "--loss",
        metavar="NAME",
        help="ce, oll-α, soft-β, zeng, emd or wkl; add -learnt to learn the distances between "
        "levels (default: oll-1)",
    )
    encoder.add_argument(
        "--recipe",
        choices=("default", "frozen", "frozen-512", "paper"),
        help="frozen trains only the head, and frozen-512 on the first 512 tokens; "
        "paper is that of Lim & Lee (2024)",
    )


def run(options: argparse.Namespace) -> int:
    # Imported here, so that --help works without the extra.
    from readlevel.training.checks import check_training_data

    given = {name: getattr(options, name) for name in _ENCODER_OPTIONS}
    given = {name: value for name, value in given.items() if value is not None}
    if given and options.method == "fast":
        raise UsageError(f"--{next(iter(given))} is for --method encoder. Leave out one of them.")
    check_destination(options.out)
    dataset, language = check_training_data(read_data(options), options.lang)
    for warning in dataset.warnings:
        warn(warning)
    scale = dataset.scale
    labels = " < ".join(scale.labels) or f"scores from {scale.low:g} to {scale.high:g}"
    say(f"Training on {len(dataset):,} {language.name} texts: {labels}")
    out = options.out.resolve()
    work = out.with_name(f".{out.name}.training")
    if given or options.method == "encoder":
        trained = _train_encoder(dataset, language, given, options.seed, out.name, work)
    else:
        from readlevel.training.fast.own import train_fast

        trained = train_fast(
            dataset, language, name=out.name, seed=options.seed, progress=_show_fits
        )
    for warning in trained.warnings:
        warn(warning)
    save(trained.model, trained.card, options.out)
    shutil.rmtree(work, ignore_errors=True)
    _show_result(trained, options.out)
    return 0


def _train_encoder(
    dataset: Dataset, language: Language, given: dict[str, str], seed: int, name: str, work: Path
) -> "Trained":
    # First, so that a missing extra is named.
    import_module("readlevel.models.encoder")
    from readlevel.training.encoder.own import Choices, train_encoder
    from readlevel.training.encoder.presets import default_encoder
    from readlevel.training.encoder.progress import Progress

    choices = Choices(**{"encoder": default_encoder(language.code)} | given, seed=seed)
    try:
        return train_encoder(
            dataset, language, choices, name=name, work=work, progress=Progress(sys.stderr)
        )
    except KeyboardInterrupt:
        if work.exists():
            say(f"Stopped. The same command resumes from {work}.")
        raise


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
    title = f"On {len(trained.held_out.gold):,} held-out texts"
    console.print(f"{title} (in brackets: always answering the {trivial})", style="bold")
    show_grid(console, ([*map(plain, row)] for row in zip(header[1:], cells[1:], strict=True)))
    for line in (
        f"\nSaved the model, with its card in {folder / CARD}. To use it:",
        f"  readlevel score FILE --model {shlex.quote(name)}",
    ):
        console.print(line, soft_wrap=True)
