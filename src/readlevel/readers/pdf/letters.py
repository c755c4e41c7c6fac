"""The letters that a PDF's typographic forms stand for."""

import re
import unicodedata

# Fonts share glyphs between Han characters and the radicals that look the same.
_COMPATIBLE = [*range(0xFB00, 0xFB07), *range(0x2F00, 0x2FD6), 0x2E9F, 0x2EF3]
_RADICALS = dict(
    zip(
        "⺁⺇⺌⺎⺒⺓⺔⺠⺫⺼⻁⻄⻅⻆⻉⻋⻑⻒⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻬⻮⻰",
        "厂几小兀巳幺彑民目月虎西见角贝车長镸长门青韦页风飞食马骨鬼鱼鸟卤麦黄齐齿龙",
        strict=True,
    )
)
_FORMS = str.maketrans(
    {chr(code): unicodedata.normalize("NFKC", chr(code)) for code in _COMPATIBLE}
    | _RADICALS
    | {"\ufffe": "-", "\uffff": "", "\u2010": "-", "\u2011": "-"}
)
# Ligatures that are given by their place in a font: in TeX's two encodings, and in Calibri.
_LIGATURES = {
    **{"\x0b": "ff", "\x0c": "fi", "\x0e": "ffi", "\x0f": "ffl"},
    **{"\x1b": "ff", "\x1c": "fi", "\x1d": "fl", "\x1e": "ffi", "\x1f": "ffl"},
    **{"Ɵ": "ti", "Ʃ": "tt", "ƫ": "tti", "ƞ": "tf"},
}
_LIGATURE = re.compile("(?<=[a-z])[{0}]|[{0}](?=[a-z])".format("".join(_LIGATURES)))
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")

# What is left of a letter that the file does not name.
UNKNOWN = re.compile(r"[\ufffd\ue000-\uf8ff\U000f0000-\U0010ffff]")
# TeX draws an accent and its letter one over the other.
ACCENTS = dict(zip("¨´`ˆ˜ˇ˚¸", "\u0308\u0301\u0300\u0302\u0303\u030c\u030a\u0327", strict=True))


def with_accent(letter: str, accent: str) -> str:
    """One character: the bare letter if Unicode has none with that accent."""
    return unicodedata.normalize("NFC", letter.replace("ı", "i") + ACCENTS[accent])[0]


def plain_letters(text: str) -> str:
    if text.isascii() and text.isprintable():
        return text
    # PDFium gives a rare character as its two halves in UTF-16.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").translate(_FORMS)
    text = _LIGATURE.sub(lambda found: _LIGATURES[found[0]], text)
    return unicodedata.normalize("NFC", _CONTROL.sub("\ufffd", text))
