"""Lines to paragraphs, also over the end of a column or page, and past the notes at its foot."""

from collections.abc import Sequence
from itertools import groupby, pairwise

from readlevel.readers.extracted import Paragraph
from readlevel.readers.pdf.continuation import CAPTION, Judge
from readlevel.readers.pdf.hyphens import Joiner
from readlevel.readers.pdf.markers import has_hanging_marker, without_first_marker
from readlevel.readers.pdf.page import Line, Page
from readlevel.readers.pdf.vocabulary import Vocabulary
from readlevel.readers.pdf.wrapping import SetLine, Typesetting


def paragraphs_of(pages: Sequence[Page], body_size: float, words: Vocabulary) -> list[Paragraph]:
    setting = Typesetting(pages, body_size)
    lines = [line for page in pages for line in setting.set_lines(page)]
    judge = Judge(lines, setting.measure)
    groups = _grouped(lines, judge, body_size)
    joiner = Joiner(words, (pair for g in groups for pair in pairwise(s.line.text for s in g)))
    _remove_markers(groups)
    return [_paragraph(group, joiner) for group in groups]


def _remove_markers(groups: Sequence[Sequence[SetLine]]) -> None:
    """In a run of paragraphs that start like items, one that surely is an item speaks for all."""

    def starts_like_item(group: Sequence[SetLine]) -> bool:
        return group[0].line.is_item or without_first_marker(group[0].line) != group[0].line

    for items in (list(run) for is_like, run in groupby(groups, starts_like_item) if is_like):
        if any(item[0].line.is_item or _hangs(item) for item in items):
            for first in (item[0] for item in items if not item[0].line.is_item):
                first.line = without_first_marker(first.line)


def _hangs(group: Sequence[SetLine]) -> bool:
    return len(group) > 1 and has_hanging_marker(group[0].line, group[1].line)


def _grouped(lines: Sequence[SetLine], judge: Judge, body_size: float) -> list[list[SetLine]]:
    groups: list[list[SetLine]] = []
    current: list[SetLine] = []
    # A paragraph of the body that broke off, while notes, a caption or a table came between.
    waiting: list[SetLine] = []
    only_asides_since = True
    for each in lines:
        if not (current and judge.continues(current, each)):
            if current and current[-1].line.has_size(body_size) and judge.breaks_off(current[-1]):
                waiting, only_asides_since = current, True
            if waiting and judge.resumes(waiting[-1], each, is_next=only_asides_since):
                current, waiting = waiting, []
            else:
                groups.append(current := [])
                if not _is_aside(each.line, body_size):
                    only_asides_since = False
                    waiting = [] if each.in_running_text else waiting
        current.append(each)
    return groups


def _is_aside(line: Line, body_size: float) -> bool:
    return (line.size < body_size and not line.has_size(body_size)) or bool(
        CAPTION.match(line.text)
    )


def _paragraph(group: Sequence[SetLine], joiner: Joiner) -> Paragraph:
    parts, pages, length = [], [(0, group[0].page)], 0
    for each, after in pairwise(group):
        parts.append(joiner.line_before(each.line.text, after.line.text))
        length += len(parts[-1].replace("\xad", ""))
        if after.page != each.page:
            pages.append((length, after.page))
    text = "".join([*parts, group[-1].line.text]).replace("\xad", "")
    return Paragraph(text, all(each.line.is_typewriter for each in group), pages)
