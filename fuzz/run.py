"""Fuzz the text analysis or the table sniffing with atheris.

    python fuzz/run.py text -max_total_time=240 -artifact_prefix=/tmp/
    python fuzz/run.py tables -max_total_time=240 -artifact_prefix=/tmp/

Options after the target go to libFuzzer. Give the file of a find instead to run it again.
"""

import sys

import atheris

with atheris.instrument_imports(include=["readlevel"]):
    from invariants import check_table, check_text

    import readlevel.readers.html
    import readlevel.readers.markdown
    import readlevel.readers.rst  # noqa: F401 (loaded on use, which would be too late to trace)
    from readlevel.readers import FORMATS

from fragments import TABLE_FRAGMENTS, TEXT_FRAGMENTS

LANGUAGES = ("en", "de", "zh", None)
EXTENSIONS = (".csv", ".tsv", ".json", ".jsonl")
ENCODINGS = ("utf-8", "utf-16", "utf-16-be", "cp1252", "mac-roman", "gb18030", "big5", None)


def spell(data: bytes, fragments: list[str]) -> str:
    """Random bytes are rarely markup, so each high byte stands for a whole fragment."""
    return "".join(
        chr(byte) if byte < 128 else fragments[(byte - 128) % len(fragments)] for byte in data
    )


def fuzz_text(data: bytes) -> None:
    choice, rest = (data or b"\0")[0], data[1:]
    text = rest.decode("utf-8", "ignore") if choice >= 224 else spell(rest, TEXT_FRAGMENTS)
    check_text(text, FORMATS[choice % len(FORMATS)], LANGUAGES[choice // 4 % len(LANGUAGES)])


def fuzz_tables(data: bytes) -> None:
    choice, rest = (data or b"\0")[0], data[1:]
    if encoding := ENCODINGS[choice // 4 % len(ENCODINGS)]:
        rest = spell(rest, TABLE_FRAGMENTS).encode(encoding, "replace")
    check_table(rest, EXTENSIONS[choice % len(EXTENSIONS)])


if __name__ == "__main__":
    program, target, *options = sys.argv
    fuzzer = {"text": fuzz_text, "tables": fuzz_tables}[target]
    atheris.Setup([program, "-max_len=200", "-len_control=0", "-timeout=20", *options], fuzzer)
    atheris.Fuzz()
