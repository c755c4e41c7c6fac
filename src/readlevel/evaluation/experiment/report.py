"""An experiment's tables and HTML page, written beside its folds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from readlevel import __version__
from readlevel.evaluation.experiment import tables
from readlevel.evaluation.experiment.comparisons import Comparison
from readlevel.evaluation.experiment.plots import confusion_plot, error_plot
from readlevel.render.html import markup
from readlevel.render.html.markup import Markup, tag

PAGE = "report.html"

_HEAD = Markup(
    '<meta charset="utf-8">\n'
    '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
    '<meta http-equiv="Content-Security-Policy" '
    "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
)


@dataclass(frozen=True, slots=True)
class Report:
    """`labels` names the levels, for each protocol and corpus."""

    title: str
    comparisons: Sequence[Comparison]
    labels: Mapping[tuple[str, str], Sequence[str]]
    notes: Sequence[str] = ()
    reference: tables.Reference = tables.no_reference

    def table_of(self, comparison: Comparison) -> tables.Table:
        return tables.table_of(comparison, self.reference)

    @property
    def legend(self) -> list[str]:
        return [tables.LEGEND, *self.notes]

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        files = {
            "results.md": self._markdown(),
            "results.tex": self._latex(),
            "results.csv": tables.to_csv(self.comparisons, self.reference),
            PAGE: self._html(),
        }
        for name, content in files.items():
            (folder / name).write_text(content, "utf-8")

    def _markdown(self) -> str:
        parts = [f"# {tables.markdown_text(self.title)}", *map(tables.markdown_text, self.legend)]
        for table in map(self.table_of, self.comparisons):
            parts += [f"## {tables.markdown_text(table.title)}", tables.to_markdown(table)]
        return "\n\n".join(parts) + "\n"

    def _latex(self) -> str:
        comments = "\n".join(f"% {line}" for line in [r"\usepackage{booktabs}", *self.legend])
        drawn = (tables.to_latex(self.table_of(each)) for each in self.comparisons)
        return "\n\n".join([comments, *drawn]) + "\n"

    def _html(self) -> str:
        style = Markup(Path(__file__).with_name("report.css").read_text("utf-8"))
        head = tag("head", _HEAD, tag("title", self.title), tag("style", style))
        main = tag(
            "main",
            tag("h1", self.title),
            (tag("p", note, class_="legend") for note in self.legend),
            ([self._section(comparison), "\n"] for comparison in self.comparisons),
        )
        body = tag("body", main, tag("footer", f"Made with readlevel {__version__}."))
        return f"<!doctype html>\n{tag('html', head, body, lang='en')}\n"

    def _section(self, comparison: Comparison) -> Markup:
        table = self.table_of(comparison)
        labels = self.labels[comparison.protocol, comparison.corpus]
        shown = (each for each in comparison.losses if each.name in ("ce", comparison.best.name))
        return tag(
            "section",
            tag("h2", table.title),
            tag("p", " ".join(table.notes)),
            markup.table(table.header, table.rows, "figures"),
            error_plot(comparison),
            tag("div", (confusion_plot(system, labels) for system in shown)),
        )
