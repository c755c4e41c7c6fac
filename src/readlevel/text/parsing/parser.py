"""Running a spaCy pipeline over texts, in batches whose size bounds the memory."""

import re
import threading
from collections.abc import Iterator, Sequence
from enum import Flag, auto
from functools import cache
from typing import Any, NamedTuple, cast

import numpy as np

from readlevel.core.arrays import bounds_of
from readlevel.text.language import Language
from readlevel.text.parsing.grammar import get_grammar
from readlevel.text.parsing.parse import Hashes, Labels, Parse
from readlevel.text.parsing.pipelines import load_pipeline

_COLUMNS = (
    *("IDX", "LENGTH", "HEAD", "POS", "TAG", "DEP", "LOWER", "LEMMA"),
    *("ENT_TYPE", "IS_PUNCT", "IS_STOP", "SENT_START"),
)
# In characters. A real sentence is shorter than a part, so only other text is cut.
LONGEST_PART = 1_500
_BATCH = 20_000
_PLACES_TO_CUT = tuple(
    re.compile(rf"(?s).{{{LONGEST_PART // 4},}}(?:{mark})")
    for mark in (r"[.!?]\s|[。！？]", r"[,;:]\s|[，；：、]", r"\s")
)
# A pipeline keeps every word it has seen, so a fresh one takes over after this many.
_MOST_STRINGS = 1_500_000
_INSIDE_SENTENCE = np.iinfo(np.uint64).max


class Extras(Flag):
    """What a parse holds besides tags and dependencies. Each costs a step of the pipeline."""

    NONE = 0
    LEMMAS = auto()
    ENTITIES = auto()
    ALL = LEMMAS | ENTITIES


_STEPS = {Extras.LEMMAS: "lemmatizer", Extras.ENTITIES: "ner"}


class _Part(NamedTuple):
    owner: int
    start: int
    text: str


class Parser:
    def __init__(self, language: Language) -> None:
        self._language = language
        self._nlp = load_pipeline(language)
        self._lock = threading.Lock()
        self._grammar = get_grammar(language)
        self.stop_words = frozenset(word.casefold() for word in self._nlp.Defaults.stop_words)

    def parse(self, texts: Sequence[str], extras: Extras, *, are_sentences: bool) -> Parse:
        """Each text is parsed alone. Unless they `are_sentences`, the parser may split them."""
        sizes = np.zeros(len(texts), np.intp)
        tables = [np.zeros((0, len(_COLUMNS)), np.uint64)]
        for batch in _batches(texts):
            for part, table in zip(batch, self._run(batch, extras, are_sentences), strict=True):
                table[:, 0] += np.uint64(part.start)
                sizes[part.owner] += len(table)
                tables.append(table)
        column = dict(zip(_COLUMNS, np.concatenate(tables).T, strict=True))
        bounds = bounds_of(sizes)
        opens_sentence = (column["SENT_START"] == 1) & (not are_sentences)
        opens_sentence[bounds[:-1][sizes > 0]] = True
        strings = self._nlp.vocab.strings
        tags, parts_of_speech = self._labels(column["TAG"]), self._labels(column["POS"])
        if of_tag := self._grammar.part_of_speech_of_tag:
            parts_of_speech = Labels([of_tag.get(tag, "X") for tag in tags.names], tags.codes)
        return Parse(
            texts=texts,
            bounds=bounds,
            starts=column["IDX"].astype(np.intp),
            ends=(column["IDX"] + column["LENGTH"]).astype(np.intp),
            heads=np.arange(bounds[-1]) + column["HEAD"].astype(np.intp),
            parts_of_speech=parts_of_speech,
            tags=tags,
            relations=self._labels(column["DEP"]),
            forms=column["LOWER"].copy(),
            lemmas=column["LEMMA" if self._grammar.has_lemmas else "LOWER"].copy(),
            word_hashes={word: strings[word] for word in self._grammar.named_words},
            in_entity=column["ENT_TYPE"] != 0,
            is_punctuation=column["IS_PUNCT"] != 0,
            is_stop_word=column["IS_STOP"] != 0,
            opens_sentence=opens_sentence,
        )

    def _run(self, batch: list[_Part], extras: Extras, are_sentences: bool) -> list[Hashes]:
        unneeded = [step for extra, step in _STEPS.items() if extra not in extras]
        if self._grammar.part_of_speech_of_tag:
            unneeded.append("attribute_ruler")
        with self._lock:
            if len(self._nlp.vocab.strings) > _MOST_STRINGS:
                self._nlp = load_pipeline(self._language)
            docs = [self._nlp.make_doc(part.text) for part in batch]
            if are_sentences:
                for doc in filter(len, docs):
                    opens = np.full((len(doc), 1), _INSIDE_SENTENCE, np.uint64)
                    opens[0] = 1
                    doc.from_array(["SENT_START"], cast(Any, opens))
            parsed = self._nlp.pipe(docs, batch_size=len(docs), disable=unneeded)
            return [np.asarray(doc.to_array(list(_COLUMNS)), np.uint64) for doc in parsed]

    def _labels(self, hashes: Hashes) -> Labels:
        distinct, codes = np.unique(hashes, return_inverse=True)
        return Labels([self._nlp.vocab.strings[each] for each in distinct.tolist()], codes)


@cache
def get_parser(language: Language) -> Parser:
    return Parser(language)


def _batches(texts: Sequence[str]) -> Iterator[list[_Part]]:
    batch: list[_Part] = []
    characters = 0
    for owner, text in enumerate(texts):
        for start, end in _parts(text):
            batch.append(_Part(owner, start, text[start:end]))
            characters += end - start
            if characters >= _BATCH:
                yield batch
                batch, characters = [], 0
    if batch:
        yield batch


def _parts(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    while (limit := start + LONGEST_PART) < len(text):
        cuts = (pattern.match(text, start, limit) for pattern in _PLACES_TO_CUT)
        end = next((cut.end() for cut in cuts if cut), limit)
        yield start, end
        start = end
    if start < len(text):
        yield start, len(text)
