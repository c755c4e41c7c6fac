import runpy
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_benchmark_page_shows_the_stored_results():
    table = runpy.run_path(str(ROOT / "benchmarks" / "table.py"))
    assert table["PAGE"].read_text("utf-8") == table["current_page"]()


def test_the_best_models_page_shows_the_stored_results(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    table = runpy.run_path(str(ROOT / "benchmarks" / "best_table.py"))
    page = table["PAGE"]
    assert page.read_text("utf-8") == table["with_tables"](page, table["tables"]())
