import csv
import json
import subprocess
import sys

import pytest

from readlevel.core.errors import DataError, UsageError
from readlevel.core.scale import AUDIENCE, CEFR, COMPLEXITY, HSK, Scale
from readlevel.corpora import load_dataset, read_predictions


@pytest.fixture
def table(tmp_path):
    def table(*rows):
        path = tmp_path / "data.csv"
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
        return str(path)

    return table


@pytest.fixture
def labelled(table):
    """Load one text for each of the labels, which are given as "a|b|c"."""

    def labelled(labels, **options):
        rows = [(f"This is text {row}.", label) for row, label in enumerate(labels.split("|"))]
        return load_dataset(table(("text", "label"), *rows), **options)

    return labelled


@pytest.fixture
def folder(tmp_path):
    def folder(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text, encoding="utf-8")
        return str(tmp_path)

    return folder


@pytest.mark.parametrize(
    ("labels", "levels", "values"),
    [
        ("b1| A2 |B 1|Ａ２", "A2|B1", [2, 1, 2, 1]),
        ("B1+|B2|B1|Pre-A1", "Pre-A1|B1|B1+|B2", [3, 4, 2, 1]),
        ("10|9.0|9|10,0|-1", "-1|9|10", [3, 2, 2, 3, 1]),
        ("11-12|2-3|2 – 3|K-1|9-10", "K-1|2-3|9-10|11-12", [4, 2, 2, 1, 3]),
        ("grade10|Grade 2|grade_2", "Grade 2|grade10", [2, 1, 1]),
        ("Grades 2-3|Grade 1", "Grade 1|Grades 2-3", [2, 1]),
        ("2nd grade|1st grade", "1st grade|2nd grade", [2, 1]),
        ("2_hard|1_easy", "1_easy|2_hard", [2, 1]),
        ("1|2|K|1", "K|1|2", [2, 3, 1, 2]),
        ("10年级|9年级", "9年级|10年级", [2, 1]),
    ],
)
def test_known_orders_need_no_option(labelled, labels, levels, values):
    dataset = labelled(labels)
    assert dataset.scale == Scale.of_levels("label", levels.split("|"))
    assert dataset.values == values


@pytest.mark.parametrize(
    ("labels", "values"),
    [
        ("1.5|3|−2e-1", [1.5, 3, -0.2]),
        ("2,5|1,125", [2.5, 1.125]),
        ("1 200,25|950", [1200.25, 950]),
        ("1.125|3", [1.125, 3]),
        ("|".join(map(str, range(21))), list(range(21))),
    ],
)
def test_other_numbers_are_scores(labelled, labels, values):
    dataset = labelled(labels)
    assert dataset.scale == Scale.of_scores("label", min(values), max(values))
    assert dataset.values == values


def test_the_task_overrides_the_guess(labelled):
    assert len(labelled("|".join(map(str, range(20)))).scale.labels) == 20
    assert labelled("4|2", task="scores").values == [4, 2]
    assert labelled("1.5|1", task="levels").scale.labels == ("1", "1.5")
    assert labelled("B1|A2", task="scores").scale == Scale.of_scores("label", 1, 2)


def test_given_levels_set_the_order(labelled):
    dataset = labelled("HARD|easy", levels=["Easy", " fair", "hard"])
    assert (dataset.scale.labels, dataset.values) == (("Easy", "fair", "hard"), [3, 1])
    assert dataset.warnings == ["No text has the level fair."]
    assert labelled("1|2", levels=["2", "1"]).values == [2, 1]


def test_a_skipped_level_is_reported(labelled):
    dataset = labelled("A1|A2|B2")
    assert dataset.values == [1, 2, 3]
    assert "--levels A1,A2,B1,B2" in dataset.warnings[0]


@pytest.mark.parametrize(
    ("labels", "options", "message"),
    [
        ("1| |2", {}, r"data\.csv:3: no label\. Fill in"),
        ("1.5|NaN|-inf", {}, r"(?s):3: 'NaN' is not a label.*:4: '-inf'"),
        ("1|#N/A|2", {}, r":3: '#N/A' is not a label"),
        ("1|1e999|2", {}, r":3: '1e999' is not a number"),
        ("1|2|three", {}, r":4: 'three' is not a number"),
        ("1|2|three", {"task": "scores"}, r":4: 'three' is not a number"),
        ("1|(2)|3", {}, r":3: '\(2\)' is not a number"),
        ("1|2-|3", {}, r":3: '2-' is not a number"),
        ("1|2 maybe|3", {}, r":3: '2 maybe' is not a number"),
        ("A1|B3|B2", {}, r":3: 'B3' is not a CEFR level"),
        ("950|1,200", {}, r":3: '1,200' may mean 1200"),
        ("950|1.200", {}, r":3: '1.200' may mean 1200"),
        ("2,5|1.200", {}, r":3: '1.200' may mean 1200"),
        ("B1|b1", {}, "every text has the label 'B1'"),
        ("easy|hard", {}, "order of the labels 'easy', 'hard' .* --levels"),
        ("grade 1|HSK 2", {}, "order of the labels"),
        ("easy|hrad", {"levels": ["easy", "hard"]}, r":3: 'hrad' is not one of .* easy, hard"),
        ("|".join(f"id{row}" for row in range(30)), {}, "30 different labels.*--label-column"),
        ("1" + "|" * 8, {}, r"… and 3 more"),
        ("B1|3", {"scale": CEFR}, r":3: '3' is not one of the levels A1"),
        ("2|B1", {"scale": COMPLEXITY}, r":3: 'B1' is not a number"),
    ],
)
def test_bad_labels_are_refused_with_their_row(labelled, labels, options, message):
    with pytest.raises(DataError, match=message):
        labelled(labels, **options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"levels": ["1"]}, "two or more different"),
        ({"levels": ["1", "1.0"]}, "two or more different"),
        ({"levels": ["1", "2"], "scale": CEFR}, "one name for each"),
        ({"task": "ranks"}, "levels or scores"),
        ({"text_column": "label"}, "both the texts and the labels"),
    ],
)
def test_wrong_options_are_refused(labelled, options, message):
    with pytest.raises(UsageError, match=message):
        labelled("1|2", **options)


@pytest.mark.parametrize(
    ("labels", "options", "values"),
    [
        ("c1|C1", {"scale": CEFR}, [5, 5]),
        ("B1|C1", {"scale": CEFR, "levels": ["B1", "C1"]}, [3, 5]),
        ("3.0|6", {"scale": HSK}, [3, 6]),
        ("2|4,5", {"scale": COMPLEXITY}, [2, 4.5]),
        ("0|2", {"scale": AUDIENCE, "levels": ["0", "1", "2"]}, [1, 3]),
        ("1|5", {"scale": HSK, "levels": list("654321")}, [6, 2]),
        ("0|5", {"scale": HSK, "levels": list("012345")}, [1, 6]),
    ],
)
def test_labels_are_read_onto_a_models_scale(labelled, labels, options, values):
    dataset = labelled(labels, **options)
    assert (dataset.scale, dataset.values) == (options["scale"], values)


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ([("text", "level"), ("Hi.", 1)], {}, "no column 'label'.*'level'.*--label-column"),
        ([("body", "label"), ("Hi.", 1)], {}, "--text-column"),
        ([("text", "label"), ("Hi.", 1)], {"group_column": "book"}, "--group-column"),
        ([("text", "label"), ("Hello there. " * 40, 1), ("A\0\0b", 2)], {}, ":3: This is binary"),
        ([("text", "label")], {}, "no rows"),
        ([("text", "label"), ("Hi.", 1), (" … ", 2)], {}, r":3: no text\. Fill in"),
        ([("text", "label"), ("Hi.", 1), ("Go.", 1), ("Oh", "no.", 2)], {}, ":4: The row has 3"),
    ],
)
def test_bad_tables_are_refused(table, rows, options, message):
    with pytest.raises(DataError, match=message):
        load_dataset(table(*rows), **options)


def test_duplicates_are_reported_and_join_their_groups(table):
    rows = [("One.", 1, "a"), ("A b.", 1, "a"), ("A  b.", 2, "b"), ("Two.", 2, "b")]
    path = table(("Body", "Grade", "Book"), *rows, ("Three.", 1, ""), ("Four.", 2, ""))
    dataset = load_dataset(path, text_column="body", label_column="grade", group_column="book")
    groups = [example.group for example in dataset.examples]
    assert groups[:4] == ["a"] * 4
    assert len(set(groups)) == 3
    empty, duplicates = dataset.warnings
    assert "'Book' is empty in 2 of 6 rows" in empty
    assert duplicates.endswith(f"different labels, kept in one fold: {path}:3, {path}:4.")


def test_a_group_may_be_spelt_in_several_ways(table):
    rows = [("One.", 1, "Der  Wald"), ("Two.", 2, "der Wald "), ("Three.", 1, "Der See")]
    dataset = load_dataset(table(("text", "label", "book"), *rows), group_column="book")
    assert [example.group for example in dataset.examples] == ["der wald", "der wald", "der see"]


def test_markup_in_a_training_text_gets_a_warning(table):
    path = table(("text", "label"), ("One.", 1), ("<p>Two.</p>", 2))
    assert load_dataset(path).warnings[0].startswith(f"{path}:3: The text holds markup")


def test_json_lines(tmp_path):
    path = tmp_path / "data.jsonl"
    path.write_text("\n".join(json.dumps({"text": f"No {n}.", "label": n}) for n in [0, 1.0]))
    dataset = load_dataset(path)
    assert (dataset.name, dataset.scale.labels) == ("data.jsonl", ("0", "1"))


def test_subfolders_are_levels(folder):
    files = {"grade10/a.txt": "Ten.", "grade9/deep/a.txt": "Nine.", "grade9/.hidden.txt": ""}
    dataset = load_dataset(folder({**files, "README.txt": "About.", "grade9/b.png": ""}))
    assert dataset.scale.labels == ("grade9", "grade10")
    assert [(example.document.source, example.value) for example in dataset.examples] == [
        ("Ten.", 2),
        ("Nine.", 1),
    ]
    assert "README.txt" in dataset.warnings[0]
    assert "b.png" in dataset.warnings[0]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.txt": "Hi.", "all.csv": "text"}, r"no subfolders with texts.*all\.csv"),
        ({"1/a.txt": "Hi.", "2/b.txt": " "}, r"b\.txt: no text"),
        ({"1/a.txt": "Hi.", "2/b.txt": "%PDF-1.7\0\1\2"}, r"b\.txt: "),
        ({"easy/a.txt": "Hi.", "hard/b.txt": "Ho."}, "--levels"),
    ],
)
def test_bad_folders_are_refused(folder, files, message):
    with pytest.raises(DataError, match=message):
        load_dataset(folder(files))


def test_data_of_no_known_kind_is_refused(folder):
    place = folder({"essay.txt": "Hi."})
    with pytest.raises(DataError, match="is not a table"):
        load_dataset(f"{place}/essay.txt")
    with pytest.raises(DataError, match=r"no file, folder or public corpus.*cambridge"):
        load_dataset(f"{place}/essay.csv")
    with pytest.raises(UsageError, match="Leave out --text-column"):
        load_dataset(place, text_column="body")


@pytest.mark.parametrize(
    ("rows", "labels", "gold", "predicted"),
    [
        ([("A2", "a1"), ("A2", "B2")], ("A1", "A2", "B1", "B2"), [2, 2], [1, 4]),
        ([(0, 3), (1, "1.0")], ("0", "1", "2", "3"), [1, 2], [4, 2]),
        ([(1, 1.25), (2, 2.5)], (), [1, 2], [1.25, 2.5]),
    ],
)
def test_predictions_share_a_scale_with_the_gold_labels(table, rows, labels, gold, predicted):
    scale, *values, _ = read_predictions(table(("label", "guess"), *rows), predicted_column="guess")
    assert (scale.labels, values) == (labels, [gold, predicted])


def test_bad_predictions_are_refused(table):
    path = table(("label", "guess"), (1, 2), (2, ""))
    with pytest.raises(DataError, match=r":3, column 'guess': no label"):
        read_predictions(path, predicted_column="guess")
    with pytest.raises(DataError, match="--predicted-column"):
        read_predictions(path, predicted_column="prediction")
    with pytest.raises(UsageError, match="both the labels and the predictions"):
        read_predictions(path, predicted_column="label")


def test_importing_loads_nothing_heavy():
    heavy = {"urllib.request", "http.client", "openpyxl", "platformdirs"}
    code = f"import sys, readlevel.corpora; print(*{heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


@pytest.mark.parametrize("last", [("Total", 7.5, 8), ("Mittelwert:", "2,5", 3)])
def test_a_row_of_totals_is_refused(table, last):
    path = table(("text", "label", "guess"), ("A", 1.5, 2), ("B", 2.5, 2), ("C", 3.5, 4), last)
    with pytest.raises(DataError, match=r"data\.csv:5: the row .* sums up"):
        read_predictions(path, predicted_column="guess")
    with pytest.raises(DataError, match="sums up"):
        load_dataset(path)


def test_the_word_total_may_be_a_text(table):
    assert len(load_dataset(table(("text", "label"), ("cat", 1), ("dog", 1), ("total", 3)))) == 3


def test_the_labels_cannot_be_the_groups(write_csv):
    with pytest.raises(UsageError, match="grouping by the labels"):
        load_dataset(write_csv([("We ran.", 1), ("We sat.", 2)]), group_column="label")
