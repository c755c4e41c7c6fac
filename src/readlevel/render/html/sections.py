"""What the page says about one text, and the ranking of several."""

from collections import Counter
from collections.abc import Iterator

from readlevel.assessment.report import Report, SentenceReport
from readlevel.measures.formulas import FORMULAS
from readlevel.render.html.charts import difficulty_chart, scale_picture
from readlevel.render.html.markup import Content, Markup, table, tag
from readlevel.render.html.passage import MARKS, passage
from readlevel.render.html.target import Target, own_level, scale_of
from readlevel.render.wording import interval_of, rank_of, scale_title, summarise
from readlevel.text.language import get_language

_HARDEST = 5
_MOST_RARE_WORDS = 60
_VERDICTS = {"within": "✓ Within", "above": "▲ Above", "far": "▲▲ Clearly above"}


def name_of(report: Report, number: int | None = None) -> str:
    unnamed = f"Text {number}" if number else "Your text"
    return " · ".join(filter(None, [report.source, report.id])) or unnamed


def ranking(reports: list[Report]) -> Markup:
    def cells(number: int, report: Report) -> list[Content]:
        link = tag("a", tag("bdi", name_of(report, number)), href=f"#text-{number}")
        if report.difficulty is None or not report.model:
            return [link, "Not scored", "", "", ""]
        levels = (f"{scale_title(name)} {level.label}" for name, level in report.levels.items())
        words = f"{report.counts['words']:,}"
        return [link, ", ".join(levels), report.model.name, f"{report.difficulty:.1f}", words]

    ranked = sorted(enumerate(reports, 1), key=lambda numbered: rank_of(numbered[1]))
    rows = (cells(*numbered) for numbered in ranked)
    headings = ["Text, easiest first", "Level", "Model", "Difficulty", "Words"]
    return tag("article", table(headings, rows, "ranking"))


def article(report: Report, number: int | None, target: Target | None) -> Markup:
    return tag(
        "article",
        tag("h2", tag("bdi", name_of(report, number))),
        _scored(report, target) if report.status == "ok" else _note("Not scored.", report.message),
        id=f"text-{number or 1}",
    )


def _scored(report: Report, chosen: Target | None) -> Iterator[Content]:
    chosen = chosen if chosen and chosen.scale in report.levels else None
    target = chosen or own_level(report)
    if report.language and report.model:
        yield tag(
            "p",
            f"{get_language(report.language).name} · difficulty {report.difficulty:.1f} of 100 · "
            f"model {report.model.name} {report.model.version}",
            class_="muted",
        )
    yield (_note("Note:", warning) for warning in report.warnings)
    yield tag("div", (_level(report, name, chosen) for name in report.levels), class_="columns")
    if report.sentences:
        yield _sentences(report, target, "the target" if chosen else "the text's own level")
        yield _rare_words(report)
    yield _figures(report)


def _note(heading: str, message: str | None) -> Markup:
    return tag("p", tag("b", heading), " ", message, class_="note")


def _level(report: Report, name: str, target: Target | None) -> Markup:
    level, scale = report.levels[name], scale_of(report, name)
    verdict = None
    if target and target.scale == name:
        band = target.band(level)
        said = f"{_VERDICTS[band]} the target, {scale.label_of(target.value)}"
        verdict = tag("span", said, class_=f"verdict {band}")
    return tag(
        "section",
        tag("h3", scale_title(name)),
        tag("p", tag("strong", level.label), verdict, class_="level"),
        tag("p", f"Likely {interval_of(level, scale)} (80% interval)", class_="muted"),
        scale_picture(level, scale),
    )


def _sentences(report: Report, target: Target, held_against: str) -> Iterator[Content]:
    scale = scale_of(report, target.scale)
    against = f"{held_against}, {scale_title(scale.name)} {scale.label_of(target.value)}"
    yield tag(
        "section",
        tag("h3", "Difficulty along the text"),
        difficulty_chart(report.sentences, scale, target),
        tag("p", f"Bars over the dashed line are above {against}.", class_="muted"),
    )
    yield tag("h3", "The text")
    yield tag(
        "p",
        [tag("span", f"{MARKS['above']} above", class_="above"), " or "],
        [tag("span", f"{MARKS['far']} clearly above", class_="far"), f" {against}. "],
        [tag("u", "Underlined"), " words are rare or long."],
        class_="muted",
    )
    yield passage(report.sentences, target, report.language)
    yield tag("h3", "Hardest sentences")
    hardest = sorted(report.sentences, key=lambda sentence: -sentence.difficulty)[:_HARDEST]
    items = (
        tag(
            "li",
            tag("span", sentence.text, lang=report.language),
            tag("p", _explain(sentence, scale.name), class_="muted"),
        )
        for sentence in hardest
    )
    yield tag("ol", items, class_="hardest")


def _explain(sentence: SentenceReport, scale: str) -> str:
    level = f"{scale_title(scale)} {sentence.levels[scale].label}"
    return " ".join([f"{level}, {sentence.place}.", *summarise(sentence.reasons)])


def _rare_words(report: Report) -> Content:
    uses = Counter(
        reason.word
        for sentence in report.sentences
        for reason in sentence.reasons
        if reason.kind == "rare_word"
    )
    if not uses:
        return None
    words = [
        tag("li", word, f" ({times})" if times > 1 else None)
        for word, times in uses.most_common(_MOST_RARE_WORDS)
    ]
    if len(uses) > len(words):
        words.append(tag("li", f"and {len(uses) - len(words):,} more", lang="en"))
    return tag("section", tag("h3", "Rare words"), tag("ul", words, lang=report.language))


def _figures(report: Report) -> Markup:
    formulas = [
        [FORMULAS[name].title + " (higher is easier)" * FORMULAS[name].higher_is_easier, f"{x:.1f}"]
        for name, x in report.formulas.items()
    ]
    counts = [[name.replace("_", " ").capitalize(), f"{n:,}"] for name, n in report.counts.items()]
    return tag(
        "div",
        table(["Formula", "Score"], formulas, "figures") if formulas else None,
        table(["Count", "Number"], counts, "figures"),
        class_="columns",
    )
