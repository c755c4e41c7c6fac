"""Sizes past which input is refused. A 1,000-page book has about three million characters."""

MAX_TEXT_CHARACTERS = 20_000_000
# Applies to one document. Tables are read row by row, and have no limit of their own.
MAX_FILE_BYTES = 80_000_000
