"""Reports as the rows of a table, with a row for each text or each sentence."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain

from readlevel.assessment.report import Level
from readlevel.render.columns import FIRST, KEPT, LAST, Cell, in_order
from readlevel.render.pieces import Scored

Row = dict[str, Cell]


def to_grid(scored: Sequence[Scored], by_sentence: bool) -> tuple[list[str], list[list[Cell]]]:
    """The columns that these reports need, and the cells of each row."""
    rows = [row for each in scored for row in _rows(each, by_sentence)]
    columns = in_order(dict.fromkeys(chain(FIRST, *rows, LAST)))
    return columns, [list(map(row.get, columns)) for row in rows]


def rearranged(
    rows: Iterable[Sequence[Cell]], columns: Iterable[str], wanted: Iterable[str]
) -> Iterator[list[Cell]]:
    place_of = {column: place for place, column in enumerate(columns)}
    places = [place_of.get(column) for column in wanted]
    return ([None if place is None else row[place] for place in places] for row in rows)


def _rows(scored: Scored, by_sentence: bool) -> Iterator[Row]:
    report = scored.report
    common: Row = {
        "source": report.source,
        "id": report.id,
        "status": report.status,
        "language": report.language,
        "model": report.model.name if report.model else None,
        "warnings": " ".join(report.warnings) or None,
        "message": report.message,
    }
    if scored.cells:
        common |= {KEPT + name: cell for name, cell in scored.cells.items()}
    if not (by_sentence and report.sentences):
        scores = _scores(report.difficulty, report.levels)
        yield {**common, **scores, **report.counts, **report.formulas}
        return
    for sentence in report.sentences:
        yield {
            **common,
            "line": sentence.line,
            "start": sentence.start,
            "end": sentence.end,
            "text": sentence.text,
            "reasons": " ".join(reason.message for reason in sentence.reasons),
            **_scores(sentence.difficulty, sentence.levels),
            "page": sentence.page,
            "paragraph": sentence.paragraph,
        }


def _scores(difficulty: float | None, levels: Mapping[str, Level]) -> Row:
    row: Row = {"difficulty": difficulty}
    for name, level in levels.items():
        row[name] = level.label
        row[f"{name}_value"] = level.value
        row[f"{name}_low"], row[f"{name}_high"] = level.interval
    return row
