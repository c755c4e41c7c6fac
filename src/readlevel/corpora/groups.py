"""Keeping related texts together, so that none is tested on a model that learnt its twin."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from readlevel.core.dataset import Example


def find_duplicates(examples: Sequence[Example]) -> list[list[Example]]:
    """Each set of examples whose prose is the same but for spacing and Unicode form."""
    by_text: defaultdict[str, list[Example]] = defaultdict(list)
    for example in examples:
        prose = " ".join(block.text for block in example.document.blocks)
        by_text[unicodedata.normalize("NFC", " ".join(prose.split()))].append(example)
    return [copies for copies in by_text.values() if len(copies) > 1]


def merge_groups(
    examples: Sequence[Example], related: Iterable[Sequence[Example]]
) -> list[Example]:
    """The examples, with the groups of each `related` set made one."""
    merged_into: dict[str, str] = {}

    def final(group: str) -> str:
        passed = []
        while group in merged_into:
            passed.append(group)
            group = merged_into[group]
        merged_into.update(dict.fromkeys(passed, group))
        return group

    for first, *others in related:
        for other in others:
            if final(other.group) != final(first.group):
                merged_into[final(other.group)] = final(first.group)
    return [
        replace(example, group=final(example.group)) if example.group in merged_into else example
        for example in examples
    ]
