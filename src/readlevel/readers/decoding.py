"""Bytes to text, in the encoding that the bytes show or the user names."""

import codecs
import re
from collections.abc import Iterable
from dataclasses import dataclass

from readlevel.core.errors import UnreadableError, UsageError
from readlevel.readers.binary import is_binary_text, refuse_binary_text, refuse_known_binary
from readlevel.readers.guessing import NAMES, guess_encoding, guess_utf16

CHUNK_BYTES = 65_536
_SAMPLE_CHUNKS = 4
# The mark of UTF-32 LE begins with that of UTF-16 LE, so it is tried first.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
# These escape text rather than encode it, and can yield half of a surrogate pair.
_ESCAPING_CODECS = {"idna", "punycode", "raw-unicode-escape", "unicode-escape", "utf-7"}
_CUT_CHARACTER = re.compile(rb"[\xc2-\xf4][\x80-\xbf]{0,2}\Z")
# What ä, ö, ü, ß, é and curly quotes become when UTF-8 is opened as cp1252 and saved again.
_GARBLED = re.compile("Ã[¤¶¼Ÿ©]|â€[™œž“”]")


@dataclass(frozen=True, slots=True)
class Decoded:
    """A text without its byte-order mark, and with its line ends as they were."""

    text: str
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Encoding:
    """The name of a codec, and any doubt about it."""

    name: str
    warnings: tuple[str, ...] = ()


def decode(data: bytes, encoding: str | None = None) -> Decoded:
    """Decode a whole file. Without `encoding` it is detected, with a warning if by a guess."""
    chunks = (data[start : start + CHUNK_BYTES] for start in range(0, len(data), CHUNK_BYTES))
    found = find_encoding(chunks, encoding)
    warnings = found.warnings
    try:
        text = data.decode(found.name)
    except UnicodeError as error:
        if encoding is not None:
            raise UnreadableError(
                f"The text is not valid {found.name} ({error}). "
                "Name another encoding with --encoding, or leave it out to have it detected."
            ) from error
        text = data.decode(found.name, "replace")
        warnings += (
            f"Some bytes are not valid {found.name} and were read as \ufffd. "
            "The file may be cut short or mix encodings: save it again as UTF-8.",
        )
    refuse_binary_text(text)
    return Decoded(text.lstrip("\ufeff"), warnings)


def find_encoding(chunks: Iterable[bytes], requested: str | None) -> Encoding:
    """The encoding of a file that comes in pieces of `CHUNK_BYTES`, of which few are kept."""
    chunks = iter(chunks)
    head = next(chunks, b"")
    refuse_known_binary(head)
    marked = next((name for mark, name in _BYTE_ORDER_MARKS if head.startswith(mark)), None)
    if requested is not None:
        return _as_requested(_codec_name(requested, head), marked, head)
    if marked:
        return Encoding(marked)
    if utf16 := guess_utf16(head):
        return _guessed(utf16)
    # A stray NUL further on spoils one row of a table, not the whole of it.
    if is_binary_text(start := head.decode("latin-1").replace("\0", "\1")):
        refuse_binary_text(start)

    # Only bytes outside ASCII tell encodings apart, and the first may come late.
    telling = [head]
    for chunk in chunks:
        if not chunk.isascii():
            telling.append(chunk)
        if len(telling) == _SAMPLE_CHUNKS:
            # The cut may have fallen inside a character, which is no fault of the file.
            telling[-1] = _CUT_CHARACTER.sub(b"", chunk)
            break
    return _encoding_of_sample(b"".join(telling))


def _as_requested(name: str, marked: str | None, head: bytes) -> Encoding:
    """One option serves a whole folder, so it may not fit every file in it."""
    if marked:
        # The name of the family is enough, as in utf-16 for utf-16-le.
        if name.startswith(marked.removesuffix("-le").removesuffix("-be")):
            return Encoding(marked)
        return Encoding(marked, (f"The file is marked as {marked}, so it was not read as {name}.",))
    head = _CUT_CHARACTER.sub(b"", head)
    if name.startswith("utf") or head.isascii() or "\ufffd" in head.decode("utf-8", "replace"):
        return Encoding(name)
    return Encoding(name, (f"The text was read as {name}, as asked, but it looks like UTF-8.",))


def _encoding_of_sample(sample: bytes) -> Encoding:
    text = sample.decode("utf-8", "ignore")
    stray_bytes = len(sample) - len(text.encode())
    valid_characters = len(text) - len(text.encode("ascii", "ignore"))
    # Other encodings form valid UTF-8 only by chance, so this much of it is UTF-8 with damage.
    if valid_characters >= 2 * stray_bytes:
        if garbled := _GARBLED.search(text):
            warning = (
                f"The text holds {garbled[0]!r}, a sign that it was once opened in the wrong "
                "encoding and saved again. Such words are miscounted: use the original file."
            )
            return Encoding("utf-8", (warning,))
        return Encoding("utf-8")
    if name := guess_encoding(sample):
        return _guessed(name)
    raise UnreadableError(
        "The text is not UTF-8, and no other usual encoding fits it. "
        "Save it as UTF-8, or name its encoding with --encoding."
    )


def _guessed(name: str) -> Encoding:
    warning = (
        f"The text is not UTF-8. It was read as {NAMES[name]}, which is a guess: "
        "if letters look wrong, name the encoding with --encoding."
    )
    return Encoding(name, (warning,))


def _codec_name(requested: str, head: bytes) -> str:
    try:
        # Unlike a look-up, this also refuses codecs that are not for text, such as base64.
        "a".encode(requested)
        if codecs.lookup(requested).name in _ESCAPING_CODECS:
            raise LookupError(requested)
    except (LookupError, ValueError) as error:
        raise UsageError(
            f"{requested!r} is not an encoding that readlevel reads. "
            "Usual ones are utf-8, utf-16, cp1252, mac-roman, gb18030 and big5."
        ) from error
    name = codecs.lookup(requested).name
    if name == "utf-16" and not head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return guess_utf16(head) or "utf-16-le"
    return name
