"""Save Markdown texts as docx, odt, EPUB and PDF with LibreOffice, each in another layout.

    python scripts/save_in_formats.py tests/readers/saved

Each name starts with the text's language, as in `de-wald.md`. It needs `soffice` on the PATH, its
hyphenation patterns for English and German, and the fonts below.
"""

import subprocess
import sys
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from xml.sax.saxutils import escape

from markdown_it import MarkdownIt


class Layout(NamedTuple):
    page_cm: tuple[float, float]
    font: str
    points: int
    columns: int = 1
    is_justified: bool = False
    # In place of a gap between paragraphs.
    is_indented: bool = False
    line_percent: int = 100


LAYOUTS = (
    Layout((14.8, 10.5), "Liberation Serif", 12, is_justified=True),
    Layout((21, 14.8), "Liberation Serif", 11, columns=2, is_justified=True, is_indented=True),
    Layout((21, 29.7), "Carlito", 11, line_percent=115),
    Layout((14.8, 21), "Liberation Sans", 12, is_indented=True, line_percent=200),
    Layout((21, 14.8), "Carlito", 12, columns=2),
    Layout((10.5, 14.8), "Liberation Serif", 12, is_justified=True, is_indented=True),
    Layout((21, 29.7), "Liberation Serif", 14, columns=2, is_justified=True),
)
_COUNTRIES = {"en": "US", "de": "DE", "zh": "CN"}
_HEADERS = {"en": "Reading practice", "de": "Texte für den Unterricht", "zh": "阅读练习"}
_FOOTERS = {"en": "Page {}", "de": "– {} –", "zh": "第 {} 页"}
_NAMESPACES = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for prefix, name in {
        **{name: name for name in ("office", "style", "text", "table")},
        "fo": "xsl-fo-compatible",
    }.items()
)
_TAGS = {
    "list_item": ("text:list-item", ""),
    "bullet_list": ("text:list", 'text:style-name="Bullets"'),
    "ordered_list": ("text:list", 'text:style-name="Numbers"'),
    "table": ("table:table", ""),
    "tr": ("table:table-row", ""),
    "th": ("table:table-cell", 'table:style-name="Cell"'),
    "td": ("table:table-cell", 'table:style-name="Cell"'),
}
_INDENT = (
    '<style:list-level-properties text:list-level-position-and-space-mode="label-alignment">'
    '<style:list-level-label-alignment text:label-followed-by="listtab" fo:text-indent="-0.6cm"'
    ' fo:margin-left="1cm"/></style:list-level-properties>'
)


def flat_odt(markdown: str, language: str, layout: Layout) -> str:
    title, *rest = _body(markdown)
    width, height = layout.page_cm
    footer = _FOOTERS[language].format("<text:page-number>1</text:page-number>")
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<office:document {_NAMESPACES} office:version="1.3"
 office:mimetype="application/vnd.oasis.opendocument.text">
<office:styles>{_styles(language, layout)}</office:styles>
<office:automatic-styles>
<style:style style:name="Cell" style:family="table-cell">
<style:table-cell-properties fo:padding="0.1cm" fo:border="0.5pt solid #000000"/></style:style>
<style:style style:name="Columns" style:family="section"><style:section-properties>
<style:columns fo:column-count="{layout.columns}" fo:column-gap="0.6cm"/>
</style:section-properties></style:style>
<style:page-layout style:name="Page"><style:page-layout-properties fo:page-width="{width}cm"
 fo:page-height="{height}cm" fo:margin="{min(2, height / 12):.1f}cm"/>
<style:header-style><style:header-footer-properties fo:margin-bottom="0.5cm"/></style:header-style>
<style:footer-style><style:header-footer-properties fo:margin-top="0.5cm"/></style:footer-style>
</style:page-layout></office:automatic-styles>
<office:master-styles><style:master-page style:name="Standard" style:page-layout-name="Page">
<style:header><text:p text:style-name="Margin">{_HEADERS[language]}</text:p></style:header>
<style:footer><text:p text:style-name="Margin">{footer}</text:p></style:footer>
</style:master-page></office:master-styles>
<office:body><office:text>{title}
<text:section text:name="Text" text:style-name="Columns">{"".join(rest)}</text:section>
</office:text></office:body></office:document>"""


def _styles(language: str, layout: Layout) -> str:
    def style(name: str, paragraph: str, points: float = layout.points, text: str = "") -> str:
        return (
            f'<style:style style:name="{name}" style:family="paragraph">'
            f"<style:paragraph-properties {paragraph}/><style:text-properties {text} "
            f'fo:font-size="{points}pt" style:font-size-asian="{points}pt"/></style:style>'
        )

    latin = "en" if language == "zh" else language
    spacing = 'fo:text-indent="0.6cm"' if layout.is_indented else 'fo:margin-bottom="0.25cm"'
    lines = f'fo:line-height="{layout.line_percent}%"'
    body = f'{spacing} {lines} fo:text-align="{"justify" if layout.is_justified else "start"}"'
    heading = 'fo:margin-top="0.3cm" fo:margin-bottom="0.2cm" fo:keep-with-next="always"'
    bold = 'fo:font-weight="bold" style:font-weight-asian="bold"'
    return f"""<style:default-style style:family="paragraph"><style:text-properties
 fo:font-family="{layout.font}" style:font-family-asian="WenQuanYi Micro Hei"
 fo:language="{latin}" fo:country="{_COUNTRIES[latin]}" style:language-asian="zh"
 style:country-asian="CN"/></style:default-style>
{style("Body", body, text=f'fo:hyphenate="{str(layout.is_justified).lower()}"')}
{style("Item", lines)}{style("Margin", 'fo:text-align="center"', layout.points - 2)}
{style("h1", f'{heading} fo:text-align="center"', layout.points + 6, bold)}
{style("h2", heading, text=bold)}
<text:list-style style:name="Bullets"><text:list-level-style-bullet text:level="1"
 text:bullet-char="•">{_INDENT}</text:list-level-style-bullet></text:list-style>
<text:list-style style:name="Numbers"><text:list-level-style-number text:level="1"
 style:num-format="1" style:num-suffix=".">{_INDENT}</text:list-level-style-number>
</text:list-style>"""


def _body(markdown: str) -> Iterator[str]:
    tokens = MarkdownIt("commonmark").enable("table").parse(markdown)
    for place, token in enumerate(tokens):
        kind, _, side = token.type.rpartition("_")
        if token.type == "inline":
            parent = tokens[place - 1]
            name = "Item" if parent.level else "Body" if parent.tag == "p" else parent.tag
            yield f'<text:p text:style-name="{name}">{escape(token.content)}</text:p>'
        elif kind in _TAGS:
            tag, attributes = _TAGS[kind]
            yield f"<{tag} {attributes}>" if side == "open" else f"</{tag}>"
        elif token.type == "thead_open":
            row = next(i for i in range(place, len(tokens)) if tokens[i].type == "tr_close")
            yield "<table:table-column/>" * sum(t.type == "th_open" for t in tokens[place:row])


def main(folder: Path) -> None:
    with TemporaryDirectory() as scratch:
        sources = []
        for path, layout in zip(sorted(folder.glob("*.md")), cycle(LAYOUTS), strict=False):
            sources.append(Path(scratch, f"{path.stem}.fodt"))
            sources[-1].write_text(
                flat_odt(path.read_text("utf-8"), path.stem[:2], layout), "utf-8"
            )
        profile = f"-env:UserInstallation={Path(scratch, 'profile').as_uri()}"
        for format in ("docx", "odt", "epub", "pdf"):
            options = ["--headless", "--convert-to", format, "--outdir", folder]
            subprocess.run(
                ["soffice", profile, *options, *sources], check=True, capture_output=True
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
