"""Sizes past which input is refused. A 1,000-page book has about three million characters."""

MAX_TEXT_CHARACTERS = 20_000_000
# Applies to one document. Tables are read row by row, and have no limit of their own.
MAX_FILE_BYTES = 80_000_000

# For the parts of a docx, odt or EPUB file that hold text. Its pictures are never unpacked.
MAX_UNPACKED_BYTES = 200_000_000
MAX_XML_TAGS = 10_000_000
MAX_XML_DEPTH = 1_000
MAX_PARAGRAPHS = 1_000_000
MAX_PDF_PAGES = 10_000
MAX_PDF_PAGE_SECONDS = 20
MAX_PDF_MEMORY_BYTES = 1_000_000_000

# A workbook's sheets are read row by row, so it may unpack to more than a document.
MAX_UNPACKED_WORKBOOK_BYTES = 800_000_000
MAX_TAGS_A_SHEET_ROW = 2_000_000
# Those of Excel and LibreOffice.
MAX_SHEET_ROWS = 1_048_576
MAX_COLUMNS = 16_384
MAX_LINE_CHARACTERS = 80_000_000
MAX_JSON_DEPTH = 100
