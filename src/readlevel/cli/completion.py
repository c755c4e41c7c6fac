"""`readlevel completion`: a script that lets a shell complete commands, options and paths."""

import argparse

import shtab

from readlevel.cli.commands import make_parsers
from readlevel.cli.output import open_output

_PATHS = {"CONFIG.toml", "DATA", "DIR", "FILE", "MODEL", "NAME|DIR", "NEW", "OLD", "PATH"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=shtab.SUPPORTED_SHELLS, help="the shell that you use")


def run(options: argparse.Namespace) -> int:
    parser, _ = make_parsers()
    _mark_paths(parser)
    with open_output(None) as file:
        file.write(shtab.complete(parser, options.shell) + "\n")
    return 0


def _mark_paths(parser: argparse.ArgumentParser) -> None:
    # argparse has no public way to list a parser's arguments.
    for action in parser._actions:
        if isinstance(action.choices, dict):
            for subparser in action.choices.values():
                _mark_paths(subparser)
        elif action.metavar in _PATHS:
            vars(action)["complete"] = shtab.FILE
