import csv
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from readlevel.core.errors import DataError
from readlevel.readers import read_table_bytes

seeded = settings(max_examples=100, deadline=None, derandomize=True, database=None)
WORDS = ["Größe", "die Bäume", "„schön“", " ", ",", ";", "\t", '"', "\n", "3,5", "text"]


@pytest.mark.parametrize("extension", [".csv", ".json", ".jsonl"])
@seeded
@given(data=st.data(), encoding=st.sampled_from(["utf-8", "utf-16", "cp1252", "gb18030"]))
def test_any_table_is_read_or_refused(fuzz, extension, data, encoding):
    fragments = data.draw(st.lists(st.sampled_from(fuzz.TABLE_FRAGMENTS), max_size=40))
    fuzz.check_table("".join(fragments).encode(encoding, "replace"), extension)


@seeded
@given(
    cells=st.lists(st.lists(st.sampled_from(WORDS), max_size=6).map("".join), max_size=6),
    separator=st.sampled_from([",", ";", "\t", "|", None]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252", "mac-roman"]),
)
def test_the_way_of_saving_changes_no_cell(cells, separator, line_end, encoding):
    texts = ["Wir hören die Vögel.", *cells]
    rows = [{"id": f"{number:03}", "text": text} for number, text in enumerate(texts)]
    lines = [json.dumps(row, ensure_ascii=False) for row in rows]
    if separator:
        lines = [as_line(row, separator) for row in [("id", "text"), *map(dict.values, rows)]]
    data = line_end.join(lines).encode(encoding)
    table = read_table_bytes(data, "t.csv" if separator else "t.jsonl")
    assert [row.error or row.cells for row in table.rows()] == rows


def as_line(cells, separator):
    line = io.StringIO()
    csv.writer(line, delimiter=separator).writerow(cells)
    return line.getvalue().removesuffix("\r\n")


def test_a_header_of_only_invisible_names_is_an_empty_table():
    with pytest.raises(DataError, match="empty"):
        read_table_bytes('"",, \ufeff,'.encode(), "t.csv")
