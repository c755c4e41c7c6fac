import pickle
import sys
from datetime import date
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from readlevel.core.errors import UnreadableError
from readlevel.readers import read_table, read_table_bytes


@pytest.fixture
def path(tmp_path):
    return tmp_path / "t.PARQUET"


def test_every_type_becomes_a_string(path):
    columns = {
        "id": ["007", None],
        " Text ": [b"Sch\xc3\xb6n.", b"\xff\xd8"],
        "level": pa.array(["B1", "B2"]).dictionary_encode(),
        "score": pa.array([0.1, float("nan")], pa.float32()),
        "big": [2**62 + 1, None],
        "price": [Decimal("1.50"), None],
        "day": [date(2024, 5, 1), None],
        "time": pa.array([1, None], pa.timestamp("ns")),
        "tags": [[{"on": date(2024, 5, 1)}], []],
    }
    pq.write_table(pa.table(columns), path)
    table = read_table(path)
    first, second = table.rows()
    assert first.where == f"{path}:1"
    assert list(first.cells.values()) == [
        *["007", "Schön.", "B1", "0.1", "4611686018427387905", "1.50", "2024-05-01"],
        *["1970-01-01 00:00:00.000000001", '[{"on": "2024-05-01"}]'],
    ]
    assert list(second.cells.values()) == ["", "binary data", "B2", "", "", "", "", "", "[]"]
    with pytest.raises(UnreadableError, match="'Text' is binary data"):
        second.text(table.text_column())
    upload = read_table_bytes(path.read_bytes(), "t.parquet")
    assert [row.cells for row in upload.rows()] == [first.cells, second.cells]


def test_one_large_row_group_streams(path):
    pq.write_table(pa.table({"text": [f"{n} " + "x" * 1000 for n in range(40_000)]}), path)
    before = pa.total_allocated_bytes()
    held = [pa.total_allocated_bytes() - before for _ in read_table(path).rows()]
    assert len(held) == 40_000
    assert max(held) < 10_000_000


def test_rows_keep_their_order_across_row_groups(path):
    pq.write_table(pa.table({"text": list(map(str, range(1000)))}), path, row_group_size=300)
    assert [row.cells["text"] for row in read_table(path).rows()] == list(map(str, range(1000)))


def test_slices_give_the_same_rows(path):
    pq.write_table(pa.table({"text": list(map(str, range(1000)))}), path, row_group_size=700)
    table = read_table(path)
    slices = pickle.loads(pickle.dumps(list(table.slices(300))))
    assert [part.size for part in slices] == [300, 300, 100, 300]
    assert [row for part in slices for row in part.rows()] == list(table.rows())
    assert table.likely_rows == 1000


@pytest.mark.parametrize(
    "spoil",
    [lambda data: data[:-20], lambda data: data[:4] + bytes(40) + data[44:], lambda _: b"text\nHi"],
    ids=["cut short", "damaged page", "csv"],
)
def test_a_damaged_file_is_named(path, spoil):
    pq.write_table(pa.table({"text": ["We ran home."] * 50}), path)
    path.write_bytes(spoil(path.read_bytes()))
    with pytest.raises(UnreadableError, match=r"t\.PARQUET: .*damaged"):
        list(read_table(path).rows())


def test_without_the_extra_the_install_command_is_given(path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(UnreadableError, match=r"pip install .*\[parquet\]"):
        read_table(path)
