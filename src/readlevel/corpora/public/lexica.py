"""The lexica corpus: MiniKlexikon, Klexikon and the German Wikipedia."""

import html
import json
from collections.abc import Iterator
from pathlib import Path

from readlevel.corpora.public.records import Record
from readlevel.corpora.public.repairs import apply, as_paragraphs, unglue

# Each of the three wikis left its own kind of markup, which would give away the level.
_MARKUP = [
    (r"^.*</gallery>", ""),
    (r"<eop>|<br ?/?>", "\n"),
    # A star ends a paragraph or starts a list item, unless it means "born".
    (r"(?<!\S)(?<![;,–] )\* +|(?<=, )\* +(?!\d)", "\n"),
    (r"\{\{.*?\}\}|Kategorie:.*", ""),
    # A formula comes twice: as its symbols, set far apart, and then as TeX.
    (r"[^\S\n]{8,}(?:\S{1,12}[^\S\n]{2,})*\{\\displaystyle.*?\}(?=\s\s)", " "),
    (r"</?[a-z]+(?: [^<>]*)?/?>|''+", ""),
    (r"\[https?://\S+ ([^\]]*)\]", r"\1"),
    (r"\[+[^\[\]|\n]{1,30}\||\w+\||\[\[|\]\]", ""),
    # Pronunciations: square brackets with a phonetic letter, and the brackets they leave empty.
    (r"\s*\[[^\[\]]*[\u0250-\u036f][^\[\]]*\]", ""),
    (r"\s*\([\s,;]*\)|[\s,;]+(?=\))|(?<=\()[\s,;]+| +(?=[,;] )", ""),
]


def read_lexica(folder: Path) -> Iterator[Record]:
    for level, wiki in enumerate(["miniklexi", "klexi", "wiki"], start=1):
        path = folder / f"{wiki}_corpus.txt"
        (articles,) = json.loads(path.read_text(encoding="utf-8")).values()
        for article in articles:
            text = as_paragraphs(unglue(html.unescape(apply(_MARKUP, article["text"]))))
            # One article is nothing but the end of a picture gallery.
            if text:
                where = f"{path.name}, {article['title']}"
                yield Record(text, level, where, group=f"article {article['id']}")
