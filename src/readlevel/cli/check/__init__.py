"""`readlevel check`: fail when documentation is above a level."""

from readlevel.cli.check.command import add_arguments, run

__all__ = ["add_arguments", "run"]
