"""The files in workbooks/ are one workbook, as LibreOffice Calc saved it in three formats."""

import io
from pathlib import Path

import pytest
from openpyxl import Workbook

from readlevel.core.errors import DataError, UnreadableError
from readlevel.readers import read_table, read_table_bytes

SAVED = Path(__file__).parent / "workbooks"


def workbook(sheets, number_format="General"):
    book = Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        sheet["A2"].number_format = number_format
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


@pytest.mark.parametrize("name", ["calc.xlsx", "calc.ods"])
def test_what_calc_saved_is_read_as_it_is_shown(name):
    table = read_table(SAVED / name)
    assert table.columns == ("id", "Satz", "Note", "Tag", "Anteil", "Fertig")
    assert {row.where.rpartition(":")[2]: [*row.cells.values()][:5] for row in table.rows()} == {
        "4": [
            "007",
            "Die Größe  der Bäume\nüberraschte uns; „sehr“.",
            "3.25",
            "2024-05-01",
            "0.35",
        ],
        "5": ["T-0012", "Wir gehen heim.", "0.3", "", ""],
        "8": ["009", "#N/A", "2", "2", "2"],
        "9": ["1234567", "Es regnet.", "2", "", ""],
    }
    sheets, header = table.warnings
    assert "'Aufsätze' was read, not 'Info'." in sheets
    assert "row 3" in header


def test_an_old_workbook_is_refused_by_name():
    with pytest.raises(UnreadableError, match=r"\.xls.*\.xlsx or \.csv"):
        read_table(SAVED / "calc.xls")


@pytest.mark.parametrize("name", ["calc.xlsx", "calc.ods"])
def test_a_workbook_that_is_cut_short_is_refused(name):
    with pytest.raises(UnreadableError, match="damaged"):
        read_table_bytes((SAVED / name).read_bytes()[:-500], name)


def test_the_named_column_picks_the_sheet():
    data = workbook({"Marks": [["name", "mark"], ["Ada", 1]], "Essays": [["Body"], ["We ran."]]})
    assert read_table_bytes(data, "t.xlsx", text_column="body").columns == ("Body",)
    with pytest.raises(DataError, match=r"'Marks' was read, not 'Essays'.*'name', 'mark'"):
        read_table_bytes(data, "t.xlsx").text_column()


def test_formulas_without_values_get_a_warning():
    with_formula = workbook({"A": [["text"], ['="We "&"ran."'], ["Go."]]})
    assert "did not work out its formulas" in read_table_bytes(with_formula, "t.xlsx").warnings[0]
    assert not read_table_bytes(workbook({"A": [["text"], ["Go."]]}), "t.xlsx").warnings


@pytest.mark.parametrize(
    ("number", "number_format", "shown"),
    [
        (7, "00000", "00007"),
        (12345, "000", "12345"),
        (1002, "00\\-000", "01-002"),
        (7, '"No. "000;@', "No. 007"),
        (7, "0.00", "7"),
        (7, '"00"', "7"),
        (-7, "000", "-7"),
        (2.5, "00", "2.5"),
        (123456789012345, "General", "123456789012345"),
    ],
)
def test_a_number_keeps_the_zeros_of_its_format(number, number_format, shown):
    data = workbook({"A": [["id", "text"], [number, "Go."]]}, number_format)
    assert next(read_table_bytes(data, "t.xlsx").rows()).cells["id"] == shown


def test_a_note_far_down_beside_the_table_spoils_no_row():
    data = workbook({"A": [["text"], *[["Go."]] * 250, ["Stop.", None, "a note"]]})
    rows = list(read_table_bytes(data, "t.xlsx").rows())
    assert (len(rows), rows[-1].error, rows[-1].cells) == (251, None, {"text": "Stop."})
