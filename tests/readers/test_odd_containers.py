"""Sound files that an unusual program wrote, and damaged ones among a folder's texts."""

import io
import zipfile

import pytest

from readlevel.readers import read_table_bytes
from readlevel.readers.archive import Archive
from readlevel.readers.folders import holds_texts


@pytest.mark.parametrize("stored", ["Bär.xhtml", "Ba\u0308r.xhtml"])
def test_a_part_is_found_by_a_name_in_unmarked_utf8(stored):
    packed, stand_in = io.BytesIO(), "x" * len(stored.encode())
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr(stand_in, "<p/>")
    data = packed.getvalue().replace(stand_in.encode(), stored.encode())
    assert Archive(data).read("Bär.xhtml") == b"<p/>"


@pytest.mark.parametrize("data", ['[{"text":"a"},{"text":"b"}\n]', '[{"text":"a"}\n,{"text":"b"}]'])
def test_a_json_list_may_break_its_line_after_an_object(data):
    rows = read_table_bytes(data.encode(), "rows.json").rows()
    assert [row.cells["text"] for row in rows] == ["a", "b"]


def test_a_damaged_table_in_a_folder_is_not_taken_for_one_without_texts(tmp_path):
    (tmp_path / "rows.jsonl").write_text('{"text": "cut sho')
    (tmp_path / "marks.jsonl").write_text('{"pupil": "A", "mark": 2}')
    assert holds_texts(tmp_path / "rows.jsonl")
    assert not holds_texts(tmp_path / "marks.jsonl")
