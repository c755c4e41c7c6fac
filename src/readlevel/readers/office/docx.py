"""Word files: the body, and after it the footnotes and endnotes that it refers to."""

import posixpath

from readlevel.core.document import Document
from readlevel.core.errors import UnreadableError
from readlevel.readers.archive import Archive, damaged
from readlevel.readers.office.docx_text import TextHandler, set_look
from readlevel.readers.office.flow import Flow
from readlevel.readers.office.styles import Look, Style, Styles
from readlevel.readers.xml_stream import Attributes, Handler, elements, stream_xml

_IMPORTED = (
    "Text that another program put into this file is not yet in Word's own form, and was not "
    "read. Open the file in Word or LibreOffice and save it again."
)
_DIAGRAMS = "The text in its SmartArt diagrams was not read."


def read(archive: Archive) -> Document:
    main = main_part(archive)
    related = _related(archive, main)
    styles = Styles()
    if related.get("styles", "") in archive:
        stream_xml(archive.read(related["styles"]), _StyleHandler(styles))
    flow = Flow()
    handler = TextHandler(flow, styles)
    stream_xml(archive.read(main), handler)
    for kind in ("footnote", "endnote"):
        if handler.notes[kind]:
            stream_xml(archive.read(related.get(f"{kind}s", f"word/{kind}s.xml")), handler)
    if handler.is_in_hidden_field:
        raise damaged("a field never ends")
    if handler.has_imports and not flow.paragraphs:
        raise UnreadableError(_IMPORTED)
    warnings = (_IMPORTED,) * handler.has_imports + (_DIAGRAMS,) * ("diagramData" in related)
    return flow.document(has_pictures="image" in related, warnings=warnings)


def main_part(archive: Archive) -> str:
    """Word on the web calls it document2.xml."""
    return _related(archive, "").get("officeDocument", "word/document.xml")


def _related(archive: Archive, part: str) -> dict[str, str]:
    """The parts that `part` points to, by their kind."""
    folder, name = posixpath.split(part)
    listing = posixpath.join(folder, "_rels", f"{name}.rels")
    if listing not in archive:
        return {}
    return {
        link["Type"].rpartition("/")[2]: posixpath.normpath(posixpath.join(folder, link["Target"]))
        for _, link in elements(archive.read(listing))
        if "Type" in link and "Target" in link
    }


class _StyleHandler(Handler):
    def __init__(self, styles: Styles) -> None:
        self._styles = styles
        self._style = Style(Look())

    def start(self, name: str, attributes: Attributes) -> bool:
        if name == "style":
            self._style = self._styles.define(attributes.get("styleId", ""))
        elif name == "name":
            self._style.name(attributes.get("val", ""))
        elif name == "basedOn":
            self._style.parent = attributes.get("val")
        else:
            set_look(self._style.look, name, attributes)
        return name in ("styles", "style", "rPr")
