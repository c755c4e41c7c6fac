"""Telling binary data from text, and naming it where its first bytes allow."""

import re

from readlevel.core.errors import UnreadableError

_SAVE_AS_TEXT = "Save it as plain text, Markdown or HTML."
_SAVE_AS_TABLE = "Save it as .xlsx or .csv."
_ZIP = rb"PK\x03\x04"

# The first match wins, so the kinds of zip file come before zip itself.
_SIGNATURES = (
    (rb"%PDF-\d", "a PDF file", "Copy its text into a plain text file."),
    (rb"\{\\rtf\d", "an RTF file", _SAVE_AS_TEXT),
    (_ZIP + rb".{26}mimetypeapplication/epub", "an EPUB book", _SAVE_AS_TEXT),
    (_ZIP + rb".{26}mimetype[a-z/.]+spreadsheet", "an OpenDocument spreadsheet", _SAVE_AS_TABLE),
    (_ZIP + rb".{26}mimetypeapplication/vnd\.oasis", "an OpenDocument file", _SAVE_AS_TEXT),
    (_ZIP + rb".*word/(?:document|_rels)", "a Word file (docx)", _SAVE_AS_TEXT),
    (_ZIP + rb".*xl/(?:work|_rels)", "an Excel workbook", "Give it as a file ending in .xlsx."),
    (_ZIP + rb".*ppt/(?:slide|_rels)", "a PowerPoint file", "Copy its text into a text file."),
    (_ZIP, "a zip archive", "Unpack it first."),
    (
        rb"\xd0\xcf\x11\xe0",
        "an old or password-protected Office file (.doc, .xls)",
        "Save a document as plain text, and a spreadsheet as .xlsx or .csv, without a password.",
    ),
    (rb"PAR1\x15", "a Parquet file", "Export it as CSV or JSON Lines."),
    (
        rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd",
        "a compressed file",
        "Unpack it first.",
    ),
    (
        rb"\x89PNG\r|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*|RIFF.{4}WEBP",
        "an image",
        "Extract its text with an OCR program first.",
    ),
    (rb"ID3[\x02-\x04]|OggS\x00|RIFF.{4}WAVE|\x00.{3}ftyp", "a media file", "Give a transcript."),
)
_HEAD_BYTES = 65_536

_CONTROL = re.compile(r"[\x01-\x08\x0e-\x1a\x1c-\x1f]")
_SAMPLE_CHARACTERS = 2_000
# A tenth of random bytes are control characters. Text pasted from a PDF has a stray few.
_MAX_CONTROL_SHARE = 0.04
_STRAY_CONTROLS = 3


def refuse_known_binary(data: bytes) -> None:
    """Raise if `data` starts like a kind of file that is not text."""
    for signature, kind, advice in _SIGNATURES:
        if re.match(signature, data[:_HEAD_BYTES], re.DOTALL):
            raise UnreadableError(f"This is {kind}, which readlevel cannot read as text. {advice}")


def refuse_binary_text(text: str) -> None:
    """Raise if `text` is binary data that was decoded as though it were text."""
    if is_binary_text(text):
        raise UnreadableError(
            "This is binary data, not text: it holds NUL or many control characters. "
            "Save it as plain text in UTF-8."
        )


def is_binary_text(text: str) -> bool:
    if "\0" in text:
        return True
    controls = len(_CONTROL.findall(text, 0, _SAMPLE_CHARACTERS))
    return controls > _STRAY_CONTROLS and (
        controls > _MAX_CONTROL_SHARE * min(len(text), _SAMPLE_CHARACTERS)
    )
