"""The text itself, with its hard sentences tinted and the words behind them underlined."""

from collections.abc import Iterator

from readlevel.assessment.report import Reason, SentenceReport
from readlevel.render.html.markup import Content, Markup, tag
from readlevel.render.html.target import Target
from readlevel.render.wording import summarise

MARKS = {"within": "", "above": "▲", "far": "▲▲"}


def passage(sentences: list[SentenceReport], target: Target, language: str | None) -> Markup:
    paragraphs: list[list[Content]] = []
    previous = None
    for sentence in sentences:
        if previous is None or (gap := _gap(previous, sentence)) is None:
            paragraphs.append([])
        else:
            paragraphs[-1].append(gap)
        paragraphs[-1].append(_sentence(sentence, target))
        previous = sentence
    return tag("div", (tag("p", each) for each in paragraphs), class_="passage", lang=language)


def _gap(previous: SentenceReport, sentence: SentenceReport) -> str | None:
    """None between paragraphs. A report has no blocks, but more than a line break shows one."""
    length = sentence.start - previous.end
    if sentence.line > previous.line + previous.text.count("\n"):
        return None if length > 1 else "\n"
    return " " if length else ""


def _sentence(sentence: SentenceReport, target: Target) -> Content:
    level = sentence.levels[target.scale]
    band = target.band(level)
    if band == "within":
        return sentence.text
    return tag(
        "span",
        tag("b", f"{MARKS[band]} {level.label}", class_="tag"),
        _underlined(sentence),
        class_=band,
        title="\n".join(summarise(sentence.reasons)) or None,
    )


def _underlined(sentence: SentenceReport) -> Iterator[Content]:
    done = 0
    spans = {_span_in_text(reason, sentence) for reason in sentence.reasons}
    for start, end in sorted(filter(None, spans)):
        if start >= done:
            yield sentence.text[done:start], tag("u", sentence.text[start:end])
            done = end
    yield sentence.text[done:]


def _span_in_text(reason: Reason, sentence: SentenceReport) -> tuple[int, int] | None:
    if not (word := reason.word):
        return None
    start, end = reason.start - sentence.start, reason.end - sentence.start
    markup = sentence.end - sentence.start - len(sentence.text)
    if not markup:
        return start, end
    # Offsets count the source's markup, which the sentence's text lacks.
    start = sentence.text.rfind(word, 0, end)
    return None if start < 0 else (start, start + len(word))
