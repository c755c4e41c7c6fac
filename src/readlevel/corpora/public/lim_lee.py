"""The three English corpora in the folds of Lim & Lee (2024)."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from pathlib import Path

from readlevel.corpora.public.records import Record, csv_rows
from readlevel.corpora.public.repairs import apply, as_paragraphs, unglue, unwrap

_CAMBRIDGE_REPAIRS = [
    # Pointers for the exam's questions: the first are found only at B2, the letters at B2 and C1.
    (r"\[line \d+: \w+\]", ""),
    (r"(?m)^[A-H](?:\.? *$|\. +)", ""),
    # What a conversion to ASCII made of the pound sign.
    (r" ?PS(?=\d)", " £"),
    # What a scanner made of "I".
    (r"\[(?=[ '])", "I"),
]
# Mac Roman and UTF-8 that were read as Latin-1, and the marks of an editor's cuts.
_COMMONCORE_REPAIRS = [("[ÔÕ]", "'"), ("[ÒÓ]", '"'), ("Ñ", "--"), ("Ã¯", "ï"), (r"\[\.\.\.\]", " ")]

_PHRASE_WORDS = 4
_MOST_TEXTS_WITH_A_TELLING_PHRASE = 6
_PHRASES_SHARED_BY_VERSIONS = 30


def read_published(folder: Path, corpus: str, fold: int = 0) -> Iterator[Record]:
    """Every text of a corpus, unchanged, with its level from 1 and its part in one fold."""
    for part, split in [("train", "train"), ("valid", "dev"), ("test", "test")]:
        for where, row in csv_rows(folder / "data" / corpus / f"{corpus}.{fold}.{part}.csv"):
            yield Record(row["Text"], float(row["Grade"]) + 1, where, split=split)


def read_cambridge(folder: Path) -> Iterator[Record]:
    for record in read_published(folder, "cambridge"):
        text = as_paragraphs(unglue(unwrap(apply(_CAMBRIDGE_REPAIRS, record.text))))
        # The exams start at A2, the second level of the scale.
        yield Record(text, record.value + 1, record.where)


def read_commoncore(folder: Path) -> Iterator[Record]:
    for record in read_published(folder, "commoncore"):
        text = as_paragraphs(unwrap(apply(_COMMONCORE_REPAIRS, record.text)))
        yield Record(text, record.value, record.where)


def read_onestop(folder: Path) -> Iterator[Record]:
    records = list(read_published(folder, "onestop"))
    articles = _find_articles([record.text for record in records])
    for record, article in zip(records, articles, strict=True):
        yield Record(record.text, record.value, record.where, group=f"article {article}")


def _find_articles(texts: Sequence[str]) -> list[int]:
    """A number for each text, the same for versions of one article. The files name no article."""
    holders: defaultdict[tuple[str, ...], set[int]] = defaultdict(set)
    for number, text in enumerate(texts):
        words = re.findall("[a-z]+", text.lower())
        for start in range(len(words) - _PHRASE_WORDS + 1):
            holders[tuple(words[start : start + _PHRASE_WORDS])].add(number)
    shared = Counter(
        pair
        for numbers in holders.values()
        if len(numbers) <= _MOST_TEXTS_WITH_A_TELLING_PHRASE
        for pair in combinations(sorted(numbers), 2)
    )
    articles = list(range(len(texts)))
    for (first, second), phrases in shared.items():
        if phrases >= _PHRASES_SHARED_BY_VERSIONS:
            kept, merged = sorted((articles[first], articles[second]))
            articles = [kept if article == merged else article for article in articles]
    return articles
