"""EPUB books: the pages of the spine in order, each through the HTML reader."""

import posixpath
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from readlevel.core.document import Anchor, Block, Document
from readlevel.core.errors import UnreadableError
from readlevel.readers.archive import Archive, damaged
from readlevel.readers.decoding import decode
from readlevel.readers.extracted import PARAGRAPH_BREAK
from readlevel.readers.formats import parse, refuse_long_text
from readlevel.readers.xml_stream import Attributes, elements

CONTAINER = "META-INF/container.xml"
_ENCRYPTION = "META-INF/encryption.xml"
_NAVIGATION = ("toc", "index", "loi", "lot")
_FIXED_LAYOUT = (
    "The book has a fixed layout, in which each line may stand alone and so count as a sentence. "
    "If it then scores as easier than it is, use a reflowable edition or a PDF."
)


def read(archive: Archive) -> Document:
    package = _package(archive)
    listing = archive.read(package)
    pages = _pages(elements(listing), posixpath.dirname(package))
    _refuse_drm(archive, pages)
    warnings = [_FIXED_LAYOUT] * (b">pre-paginated<" in listing)
    blocks: list[Block] = []
    length = 0
    for page in pages:
        decoded = decode(archive.read(page))
        warnings += decoded.warnings
        for block in parse(decoded.text, "html").blocks:
            anchor = Anchor(0, length, length + len(block.text))
            blocks.append(Block(block.text.replace("\n", " "), (anchor,), block.code))
            length = anchor.source_end + len(PARAGRAPH_BREAK)
        refuse_long_text(length)
    if not blocks:
        raise UnreadableError(
            "The book holds no text. If its pages are pictures, use an OCR program first."
        )
    source = PARAGRAPH_BREAK.join(block.text for block in blocks)
    return Document(source, blocks, tuple(dict.fromkeys(warnings)), is_extracted=True)


def _package(archive: Archive) -> str:
    for name, attributes in elements(archive.read(CONTAINER)):
        if name == "rootfile" and "full-path" in attributes:
            return _path("", attributes["full-path"])
    raise damaged("it names no list of contents")


def _pages(package: list[tuple[str, Attributes]], folder: str) -> list[str]:
    """Each once, without the tables of contents."""
    items = {item.get("id"): item for name, item in package if name == "item"}
    navigation = set(_navigation(package, folder))
    pages = []
    for reference in (attributes for name, attributes in package if name == "itemref"):
        if (item := items.get(reference.get("idref"))) is None:
            raise damaged(f"the chapter {reference.get('idref')!r} is missing")
        if not item.get("media-type", "").startswith("image/"):
            pages.append(_path(folder, item.get("href", "")))
    pages = list(dict.fromkeys(pages))
    return [page for page in pages if page not in navigation] or pages


def _navigation(package: Iterable[tuple[str, Attributes]], folder: str) -> Iterator[str]:
    """The navigation page of EPUB 3 needs no mention: the HTML reader drops its <nav>."""
    for name, attributes in package:
        address = attributes.get("href", "")
        # An address with a fragment points into a page that may hold a chapter too.
        if name == "reference" and attributes.get("type") in _NAVIGATION and "#" not in address:
            yield _path(folder, address)


def _refuse_drm(archive: Archive, pages: list[str]) -> None:
    """Books without DRM list their scrambled fonts in the same place."""
    listed = elements(archive.read(_ENCRYPTION)) if _ENCRYPTION in archive else []
    encrypted = {_path("", each.get("URI", "")).lower() for _, each in listed}
    # Kobo lists nothing there, and leaves a file of its own.
    if "rights.xml" in archive or not encrypted.isdisjoint(page.lower() for page in pages):
        raise UnreadableError(
            "This EPUB book is protected by DRM, so its text is encrypted. "
            "Ask the publisher for a copy without DRM."
        )


def _path(folder: str, address: str) -> str:
    return posixpath.normpath(posixpath.join(folder, unquote(address.partition("#")[0])))
