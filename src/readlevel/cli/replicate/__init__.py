"""`readlevel replicate`: rerun a published study, and set our figures beside its own."""

import argparse

from readlevel.cli.replicate import asghari_hewett, lim_lee

_STUDIES = {"lim-lee": lim_lee, "asghari-hewett": asghari_hewett}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    studies = parser.add_subparsers(metavar="STUDY", dest="study", required=True)
    for name, study in _STUDIES.items():
        summary = study.SUMMARY
        study.add_arguments(studies.add_parser(name, help=summary, description=f"Rerun {summary}."))


def run(options: argparse.Namespace) -> int:
    status: int = _STUDIES[options.study].run(options)
    return status
