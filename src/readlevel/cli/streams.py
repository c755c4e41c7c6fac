"""Making the standard streams safe to write to, whatever their encoding and however they end."""

import codecs
import io
import os
import sys
import unicodedata
from contextlib import suppress

_NEAREST_ASCII = "readlevel.ascii"
_ASCII_FORMS = {
    "“": '"', "”": '"', "„": '"', "‘": "'", "’": "'", "–": "-", "—": "-", "·": ".", "…": "...",
    "━": "=", "●": "O", "›": ">", "→": "->", "±": "+/-", "ß": "ss",
}  # fmt: skip


def prepare_streams() -> None:
    """A character that the terminal lacks becomes the nearest that it has."""
    codecs.register_error(_NEAREST_ASCII, _nearest_ascii)
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, io.StringIO())
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=_NEAREST_ASCII)


def abandon_output() -> None:
    """Drop what cannot be written, or Python would try again, and complain, as it exits."""
    try:
        sys.stdout.flush()
    except OSError:
        with suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _nearest_ascii(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    return "".join(map(_ascii_form, error.object[error.start : error.end])), error.end


def _ascii_form(character: str) -> str:
    bare = unicodedata.normalize("NFKD", character).encode("ascii", "ignore").decode()
    return _ASCII_FORMS.get(character, bare or "?")
