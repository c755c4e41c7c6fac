import io
import random
import zipfile

import pytest

from readlevel.core.errors import UnreadableError, UsageError
from readlevel.readers import Decoded, decode

GERMAN = "Die Größe der Bäume – „schön“, sagte sie.\r\n"
ENGLISH = "It’s a “fine” café—really.\r"
SIMPLIFIED = "今天天气很好，我们一起去公园散步。"
TRADITIONAL = "今天天氣很好，我們一起去公園散步。"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_unicode_is_read_without_a_warning_and_keeps_its_line_ends(encoding):
    assert decode((GERMAN + SIMPLIFIED).encode(encoding)) == Decoded(GERMAN + SIMPLIFIED)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *[(text, name) for text in (GERMAN, ENGLISH) for name in ("cp1252", "mac-roman")],
        *[(text, name) for text in (GERMAN, SIMPLIFIED) for name in ("utf-16-le", "utf-16-be")],
        (SIMPLIFIED, "gb18030"),
        (TRADITIONAL, "gb18030"),
        (TRADITIONAL, "big5"),
        ("Die Größe der Bäume überraschte uns.", "cp850"),
        ("„Wir gehen“, sagte er.", "cp1252"),
        ("A 12” record.", "cp1252"),
        (GERMAN, "gb18030"),
        ("The town – so they say – is old.", "gb18030"),
        pytest.param(ENGLISH * 40, "gb18030", id="english-from-excel-in-china"),
        ("送我礼物", "utf-16-le"),
        ("effe", "utf-16-be"),
        ("你好", "gb18030"),
        ("謝謝老師", "big5"),
        ("Süß", "cp1252"),
        ("Süß", "mac-roman"),
        pytest.param("Plain. " * 50_000 + "Für", "cp1252", id="late-umlaut"),
    ],
)
def test_other_encodings_are_guessed_aloud(text, encoding):
    decoded = decode(text.encode(encoding))
    assert decoded.text == text
    assert "guess" in decoded.warnings[0]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("Сегодня хорошая погода. ", "cp1251"), ("오늘은 날씨가 좋다. ", "euc-kr")],
)
def test_an_unknown_encoding_must_be_named(text, encoding):
    data = (text * 10).encode(encoding)
    with pytest.raises(UnreadableError, match="--encoding"):
        decode(data)
    assert decode(data, encoding) == Decoded(text * 10)


def test_utf8_that_is_cut_short_stays_utf8():
    decoded = decode(SIMPLIFIED.encode()[:-1])
    assert decoded.text == SIMPLIFIED[:-1] + "\ufffd"
    assert "cut short" in decoded.warnings[0]


def test_text_garbled_earlier_gets_a_warning():
    assert "wrong encoding" in decode("schÃ¶n".encode()).warnings[0]


def test_a_wrong_encoding_is_an_error():
    with pytest.raises(UnreadableError, match="not valid utf-8"):
        decode(GERMAN.encode("cp1252"), "utf-8")
    with pytest.raises(UsageError, match="not an encoding"):
        decode(b"Hi", "base64")


def test_a_mark_outranks_the_named_encoding_aloud():
    decoded = decode(GERMAN.encode("utf-8-sig"), "cp1252")
    assert decoded.text == GERMAN
    assert "marked as utf-8" in decoded.warnings[0]
    assert decode(GERMAN.encode("utf-16"), "UTF16") == Decoded(GERMAN)


def test_utf8_read_as_something_else_gets_a_warning():
    assert "looks like UTF-8" in decode("schön".encode(), "cp1252").warnings[0]


def test_a_sample_that_ends_inside_a_character_is_still_utf8():
    text = "a" * 65_536 + ("’" + "a" * 65_533) * 2 + "a" * 65_534 + "’s"
    assert decode(text.encode()) == Decoded(text)


def zipped(name):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr(name, "content")
    return data.getvalue()


@pytest.mark.parametrize(
    ("data", "kind"),
    [
        (b"%PDF-1.7\n", "PDF"),
        (b"{\\rtf1 Hi}", "RTF"),
        (zipped("word/document.xml"), "docx"),
        (zipped("notes.txt"), "zip archive"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", r"\.doc,"),
        (b"\x89PNG\r\n\x1a\n", "image"),
        (random.Random(0).randbytes(500), "binary"),
        (bytes(100), "binary"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_binary_data_is_refused_by_name(data, kind):
    with pytest.raises(UnreadableError, match=kind):
        decode(data)
