"""Telling binary data from text, and naming it where its first bytes allow."""

import re

from readlevel.core.errors import UnreadableError

_SAVE_AS_TEXT = "Save it as .docx, .odt, PDF or plain text."
_AS_DOCUMENT = "Give it as a document, with its usual extension."
_SAVE_AS_PDF = "Export it as PDF."
_SAVE_AS_TABLE = "Give it as a file ending in .ods."
_ZIP = rb"PK\x03\x04"
_OLD_OFFICE = rb"\xd0\xcf\x11\xe0"

# The first match wins, so the kinds of zip file come before zip itself.
_SIGNATURES = (
    (rb"%PDF-\d", "a PDF file", _AS_DOCUMENT),
    (rb"\{\\rtf\d", "an RTF file", _SAVE_AS_TEXT),
    (rb"<\?xml.{0,200}<\?mso-application progid=.Word", "a Word XML file", _SAVE_AS_TEXT),
    (
        rb"(?:From: <Saved|MIME-Version: 1\.0\s+Content-Type: multipart/rel)",
        "a web archive (.mht)",
        _SAVE_AS_TEXT,
    ),
    (rb"\xffWPC", "a WordPerfect file", _SAVE_AS_TEXT),
    (rb".{60}BOOKMOBI|\xeaDRMION", "a Kindle book", "Convert it to EPUB, if it has no DRM."),
    (rb"AT&TFORM", "a DjVu file", "Convert it to a PDF with text."),
    (rb"%!PS-Adobe", "a PostScript file", "Convert it to PDF."),
    (_ZIP + rb".{26}mimetypeapplication/epub", "an EPUB book", _AS_DOCUMENT),
    (_ZIP + rb".{26}mimetype[a-z/.]+spreadsheet", "an OpenDocument spreadsheet", _SAVE_AS_TABLE),
    (_ZIP + rb".{26}mimetype[a-z/.]+opendocument\.text", "an OpenDocument text", _AS_DOCUMENT),
    (_ZIP + rb".{26}mimetypeapplication/vnd\.oasis", "an OpenDocument file", _SAVE_AS_PDF),
    (_ZIP + rb".*word/(?:document|_rels)", "a Word file (docx)", _AS_DOCUMENT),
    (_ZIP + rb".*xl/(?:work|_rels)", "an Excel workbook", "Give it as a file ending in .xlsx."),
    (_ZIP + rb".*ppt/(?:slide|_rels)", "a PowerPoint file", _SAVE_AS_PDF),
    (
        _ZIP + rb".*(?:Index/Document\.iwa|QuickLook/Thumbnail)",
        "a file of Apple's Pages, Numbers or Keynote",
        "Export it as .docx, .xlsx or PDF.",
    ),
    (_ZIP, "a zip archive", "Unpack it first."),
    (
        _OLD_OFFICE + rb".*" + re.escape("EncryptedPackage".encode("utf-16-le")),
        "an Office file that is protected by a password",
        "Open it with its password, and save a copy without one.",
    ),
    (
        _OLD_OFFICE + rb".*" + re.escape("WordDocument".encode("utf-16-le")),
        "an old Word file (.doc)",
        "Open it in Word or LibreOffice, and save it as .docx.",
    ),
    (
        _OLD_OFFICE,
        "an old or password-protected Office file (.doc, .xls)",
        "Save a document as .docx, and a spreadsheet as .xlsx or .csv, without a password.",
    ),
    (rb"PAR1\x15", "a Parquet file", "Give it as a file ending in .parquet."),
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
    # A container lists its parts at either end.
    ends = data if len(data) <= 2 * _HEAD_BYTES else data[:_HEAD_BYTES] + data[-_HEAD_BYTES:]
    for signature, kind, advice in _SIGNATURES:
        if re.match(signature, ends, re.DOTALL):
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
