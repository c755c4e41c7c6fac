"""Choosing the command, and turning errors into one line and an exit status."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module

from readlevel import __version__
from readlevel.core.errors import ReadlevelError

COMMANDS = {
    "score": "say how hard texts are, and which sentences to fix",
    "compare": "show what a rewrite changed",
    "check": "fail when documentation is above a level",
    "serve": "start the editor and the HTTP API",
    "train": "train a model on labelled texts",
    "evaluate": "measure a model against labelled texts",
    "experiment": "compare losses and encoders on a grid of corpora",
    "replicate": "rerun a published study",
    "models": "list the models, with their terms",
    "corpora": "list or fetch public corpora",
}


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else list(arguments)
    parser = argparse.ArgumentParser(
        prog="readlevel", description="How hard a text is, how sure that is, and what to fix."
    )
    parser.add_argument("--version", action="version", version=f"readlevel {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    try:
        for name, summary in COMMANDS.items():
            subparser = commands.add_parser(name, help=summary, description=summary.capitalize())
            # Only the chosen command is imported, which keeps the start quick.
            if arguments[:1] == [name]:
                command = import_module(f"readlevel.cli.{name}")
                command.add_arguments(subparser)
                subparser.set_defaults(run=command.run)
        options = parser.parse_args(arguments)
        return int(options.run(options))
    except ReadlevelError as error:
        print(f"readlevel: {error}", file=sys.stderr)
        return 2
