"""The zip file of a workbook, with the limits that openpyxl lacks."""

from functools import partial
from io import BytesIO
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from readlevel.core.errors import TooLargeError
from readlevel.core.limits import MAX_TAGS_A_SHEET_ROW, MAX_UNPACKED_WORKBOOK_BYTES
from readlevel.readers.decoding import CHUNK_BYTES


class WorkbookArchive(ZipFile):
    """Looks through each part before it is first parsed. `has_formulas` is what that has shown."""

    def __init__(self, data: bytes) -> None:
        super().__init__(BytesIO(data))
        self.has_formulas = False
        self._checked: set[str | ZipInfo] = set()
        if sum(part.file_size for part in self.infolist()) > MAX_UNPACKED_WORKBOOK_BYTES:
            raise TooLargeError(
                "The workbook unpacks to more than the limit of "
                f"{MAX_UNPACKED_WORKBOOK_BYTES // 1_000_000} MB. "
                "Save it as CSV, which has no limit."
            )
        # Python unpacks the other methods in one go, whatever size the part declares.
        if any(part.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for part in self.infolist()):
            raise BadZipFile("unusual compression")

    def open(self, name: str | ZipInfo, *_: Any, **__: Any) -> IO[bytes]:  # noqa: ANN401
        if name not in self._checked:
            with super().open(name) as part:
                self._check(part)
            self._checked.add(name)
        return super().open(name)

    def read(self, name: str | ZipInfo, pwd: bytes | None = None) -> bytes:
        # Given no size, Python would unpack far more before it saw a false declaration.
        size = (name if isinstance(name, ZipInfo) else self.getinfo(name)).file_size
        with self.open(name) as part:
            return part.read(size + 1)

    def _check(self, part: IO[bytes]) -> None:
        """openpyxl keeps every element in memory until a row or a shared string ends."""
        tags = 0
        for chunk in iter(partial(part.read, CHUNK_BYTES), b""):
            self.has_formulas |= b"</f>" in chunk
            tags = 0 if b"row>" in chunk or b"si>" in chunk else tags + chunk.count(b"<")
            if tags > MAX_TAGS_A_SHEET_ROW:
                raise TooLargeError(
                    f"The workbook has more than the limit of {MAX_TAGS_A_SHEET_ROW:,} tags in "
                    "one row, or outside its rows. Save it as CSV."
                )
