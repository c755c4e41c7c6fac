"""A text as windows of tokens. Training and prediction both read through this."""

import math
from dataclasses import dataclass
from itertools import pairwise

from readlevel.core.document import Document
from readlevel.text.characters import normalise

# Token ids, with the special tokens around them.
Window = tuple[int, ...]
Text = tuple[Window, ...]


def prose_of(document: Document) -> str:
    return plain(" ".join(block.text for block in document.blocks))


def plain(text: str) -> str:
    """One spelling for all typography and layout, so that neither moves a score."""
    return " ".join(normalise(text)[0].split())


@dataclass(frozen=True, slots=True)
class Layout:
    """`size` counts the special tokens too. Unless `whole`, only the first window is read."""

    size: int
    whole: bool
    pad_id: int
    pad_left: bool


class Splitter:
    def __init__(self, tokenizer_json: str, layout: Layout) -> None:
        from tokenizers import Tokenizer

        self.tokenizer_json = tokenizer_json
        self.layout = layout
        self._tokenizer = Tokenizer.from_str(tokenizer_json)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        # A text that mentions "[SEP]" or "</s>" is still text.
        self._tokenizer.encode_special_tokens = True
        sample = self._tokenizer.encode("a")
        inner = [place for place, part in enumerate(sample.sequence_ids) if part is not None]
        self.opening: Window = tuple(sample.ids[: inner[0]])
        self.closing: Window = tuple(sample.ids[inner[-1] + 1 :])
        self.opening_types: Window = tuple(sample.type_ids[: inner[0]])
        self.closing_types: Window = tuple(sample.type_ids[inner[-1] + 1 :])
        self.room = layout.size - len(self.opening) - len(self.closing)

    def split(self, text: str) -> Text:
        """Windows of even length, so that no word is read in a stub with little context."""
        ids = self._ids(text)
        if not self.layout.whole:
            ids = ids[: self.room]
        count = max(1, math.ceil(len(ids) / self.room))
        bounds = [len(ids) * number // count for number in range(count + 1)]
        return tuple(
            (*self.opening, *ids[start:end], *self.closing) for start, end in pairwise(bounds)
        )

    def inside(self, window: Window) -> Window:
        """Without the special tokens."""
        return window[len(self.opening) : len(window) - len(self.closing)]

    def share_of_first(self, text: str) -> float:
        """The share of the tokens that fit in one window."""
        return min(1.0, self.room / max(1, len(self._ids(text))))

    def _ids(self, text: str) -> list[int]:
        # The tokenizer refuses half a surrogate pair, which a Python string may hold.
        text = text.encode(errors="replace").decode()
        ids: list[int] = self._tokenizer.encode(text, add_special_tokens=False).ids
        return ids
