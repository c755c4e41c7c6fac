"""OneStopEnglish, from the files that hold an article's three versions side by side.

The corpus's other files, one for each version, mark the middle level by their typography.
"""

import csv
import io
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from readlevel.corpora.public.records import Record
from readlevel.corpora.public.repairs import one_line

# Some cells kept only the low byte of each combining accent, quotation mark and dash.
_LOST_HIGH_BYTES = {
    **{low: 0x0300 + low for low in (0x00, 0x01, 0x02, 0x03, 0x08)},
    **{low: 0x2000 + low for low in (0x13, 0x19, 0x1C, 0x1D, 0xAC)},
    # Others have an underscore where an accent was.
    ord("_"): None,
}


def read_onestopenglish(folder: Path) -> Iterator[Record]:
    files = (folder / "Texts-Together-OneCSVperFile").glob("*.csv")
    for path in sorted(files, key=Path.as_posix):
        _, *rows = csv.reader(io.StringIO(_decode(path.read_bytes()), newline=""))
        for level in (1, 2, 3):
            text = one_line(" ".join(row[level - 1] for row in rows if len(row) >= level))
            yield Record(text, level, f"{path.name}, column {level}", group=path.stem)


def _decode(content: bytes) -> str:
    """A third of the files are Mac Roman and the rest Windows-1252. Their quotes tell which."""
    mac_quotes = content.count(0xD2) + content.count(0xD5)
    windows_quotes = content.count(0x92) + content.count(0x93)
    text = content.decode("mac_roman" if mac_quotes > windows_quotes else "cp1252")
    return unicodedata.normalize("NFC", text.translate(_LOST_HIGH_BYTES))
