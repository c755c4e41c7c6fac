"""Writes docs/command-line.md from the commands' own parsers.

python scripts/build_reference.py
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

from readlevel.cli.commands import make_parsers

PAGE = Path(__file__).parents[1] / "docs" / "command-line.md"
OPENING = """<!-- Built by scripts/build_reference.py. -->

# Command line

Results go to standard output. Progress, warnings and errors go to standard error.

| Exit status | Meaning |
|---|---|
| 0 | Success |
| 1 | `check` found text that is too hard |
| 2 | A wrong call, a file that could not be read or written, or nothing scored |
| 130, 141 | Ctrl-C; the output was closed, as by `head` |

To have your shell complete commands, options and paths, add its line to your profile:

| Shell | Line |
|---|---|
| bash | `eval "$(readlevel completion bash)"` |
| zsh | `eval "$(readlevel completion zsh)"`, after `compinit` |
| fish | `readlevel completion fish \\| source` |
"""


def sections(parser: argparse.ArgumentParser) -> Iterator[str]:
    arguments = [each for each in parser._actions if each.dest != "help"]
    nested = [each for each in arguments if isinstance(each.choices, dict)]
    rows = [row(each) for each in arguments if each not in nested]
    table = ["| Argument | Meaning |", "|---|---|", *rows] if rows else []
    yield (
        "\n".join([f"## `{parser.prog}`", "", parser.description or "", "", *table]).rstrip() + "\n"
    )
    for each in nested:
        for subparser in dict(each.choices or {}).values():
            yield from sections(subparser)


def row(action: argparse.Action) -> str:
    value = "|".join(map(str, action.choices)) if action.choices else action.metavar or action.dest
    value = "" if action.nargs == 0 else f"{value}{'...' * (action.nargs in ('*', '+'))}"
    written = " ".join(filter(None, [", ".join(action.option_strings), value]))
    needed = " (required)" * bool(action.required and action.option_strings)
    cells = (f"`{written}`", (action.help or "") % vars(action) + needed)
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def build() -> str:
    _, commands = make_parsers()
    return "\n".join([OPENING, *(part for each in commands.values() for part in sections(each))])


if __name__ == "__main__":
    PAGE.write_text(build(), "utf-8")
