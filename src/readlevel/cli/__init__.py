"""Arguments in, exit status out. Each command is a module with `add_arguments` and `run`."""

from readlevel.cli.main import main

__all__ = ["main"]
