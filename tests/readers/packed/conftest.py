import io
import zipfile
import zlib

import pytest

from readlevel.readers import read_bytes

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
FONTS = {"F": "Helvetica", "B": "Helvetica-Bold", "C": "Courier"}


@pytest.fixture(scope="session")
def zipped():
    def pack(parts):
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name, content in parts.items():
                archive.writestr(name, content)
        return file.getvalue()

    return pack


@pytest.fixture(scope="session")
def docx(zipped):
    """A Word file with this body. Other parts are given by name, without their root element."""

    def make(body, **parts):
        links = "".join(f'<Relationship Type="x/{name}" Target="{name}.xml"/>' for name in parts)
        parts["document"] = f"<w:body>{body}</w:body>"
        files = {f"word/{n}.xml": f"<w:{n} {WORD}>{xml}</w:{n}>" for n, xml in parts.items()}
        files["word/_rels/document.xml.rels"] = f"<Relationships>{links}</Relationships>"
        return zipped(files)

    return make


@pytest.fixture(scope="session")
def pdf():
    """A PDF with a page for each list of (x, y, text, size, font), or of drawing commands.

    The pages are 600 by 800 points, and y counts from the top. `shared` are objects 3 and up.
    """

    def drawing(x, y, text, size=10, font="F"):
        shown = text.encode("cp1252").hex()
        return f"BT /{font} {size} Tf {x} {800 - y} Td <{shown}> Tj ET"

    def stream(content):
        data = content if isinstance(content, bytes) else zlib.compress(content.encode("latin-1"))
        return (
            f"<</Length {len(data)}/Filter/FlateDecode>>stream\n{data.decode('latin-1')}\nendstream"
        )

    def make(*pages, page="/MediaBox[0 0 600 800]", fonts="", shared=(), trailer=""):
        fonts += "".join(
            f"/{key}<</Type/Font/Subtype/Type1/BaseFont/{name}/Encoding/WinAnsiEncoding>>"
            for key, name in FONTS.items()
        )
        first = 3 + len(shared)
        kids = " ".join(f"{first + 2 * number} 0 R" for number in range(len(pages)))
        objects = [
            "<</Type/Catalog/Pages 2 0 R>>",
            f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]/Resources<</Font<<{fonts}>>>>>>",
            *shared,
        ]
        for items in pages:
            if not isinstance(items, bytes):
                items = "\n".join(i if isinstance(i, str) else drawing(*i) for i in items)
            objects.append(f"<</Type/Page/Parent 2 0 R{page}/Contents {len(objects) + 2} 0 R>>")
            objects.append(stream(items))
        body = "".join(f"{n} 0 obj\n{each}\nendobj\n" for n, each in enumerate(objects, 1))
        return f"%PDF-1.4\n{body}trailer<</Root 1 0 R{trailer}>>\n%%EOF".encode("latin-1")

    return make


@pytest.fixture(scope="session")
def paragraphs():
    return lambda data, name="file": [block.text for block in read_bytes(data, name).blocks]
