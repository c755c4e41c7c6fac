import json

import pytest

from readlevel.cli import main

CHINESE = ["我有一只小狗。", "他每天坐火车去上班。", "宏观审慎监管旨在遏制系统性金融风险。"]


@pytest.fixture
def evaluate(capsys):
    def run(*arguments):
        status = main(["evaluate", *arguments, "--format", "json"])
        out, err = capsys.readouterr()
        return (json.loads(out) if status == 0 else None), err

    return run


def test_a_column_of_levels_gives_the_worked_figures(write_csv, evaluate):
    rows = zip([0, 0, 1, 1, 2, 2, 2, 3, 4, 4], [0, 2, 1, 0, 2, 3, 2, 3, 1, 3], strict=True)
    result, _ = evaluate(write_csv(rows, ["label", "guess"]), "--predicted-column", "guess")
    expected = {"accuracy": 0.5, "adjacent_accuracy": 0.8, "mae": 0.8, "macro_f1": 0.433333}
    assert result["n"] == 10
    assert {name: result["metrics"][name] for name in expected} == pytest.approx(expected, abs=1e-6)
    assert result["baseline"]["accuracy"] == pytest.approx(0.3)
    assert result["baseline"]["pearson"] is None


def test_levels_get_a_confusion_matrix_and_intervals(write_csv, evaluate, capsys):
    data = write_csv([("A2", "A2"), ("A2", "B2"), ("B2", "B2"), ("B2", "B2")] * 25, ["label", "p"])
    result, _ = evaluate(data, "--predicted-column", "p")
    assert result["confusion"] == {
        "levels": ["A2", "B1", "B2"],
        "counts": [[25, 0, 25], [0, 0, 0], [0, 0, 50]],
    }
    assert result["intervals"]["accuracy"] == pytest.approx([0.665, 0.835], abs=0.02)
    assert main(["evaluate", data, "--predicted-column", "p"]) == 0
    assert "A2  25   0  25" in capsys.readouterr().out


def test_a_column_of_scores_gives_the_worked_figures(write_csv, evaluate):
    rows = zip(
        [1, 1.5, 2.5, 3, 3.5, 4, 5, 6], [1.8, 1.6, 2.9, 2.7, 3.6, 3.3, 4.4, 4.8], strict=True
    )
    result, _ = evaluate(write_csv(rows, ["label", "guess"]), "--predicted-column", "guess")
    assert result["metrics"]["rmse"] == pytest.approx(0.632456, abs=1e-6)
    assert result["metrics"]["mapped_rmse"] == pytest.approx(0.366730, abs=1e-6)


def test_the_labels_choose_among_a_bundled_models_scales(graded_rows, write_csv, evaluate):
    for scale, labels in [("cefr", ["A2", "B2", "C2"]), ("us_grade", ["2-3", "6-8", "11-12"])]:
        data = write_csv((text, labels[level]) for text, level in graded_rows(12))
        result, _ = evaluate(data, "--model", "en-fast")
        assert result["scale"] == scale
        assert result["metrics"]["spearman"] > 0.8


def test_labels_on_no_scale_are_compared_by_order(graded_rows, write_csv, evaluate):
    result, warnings = evaluate(write_csv(graded_rows(12)), "--model", "en-fast")
    assert (result["scale"], set(result["metrics"])) == (None, {"pearson", "spearman"})
    assert "only their order" in warnings


def test_labels_on_two_scales_need_a_choice(write_csv, evaluate):
    data = write_csv(zip(CHINESE, [1, 3, 6], strict=True))
    result, error = evaluate(data, "--model", "zh-fast")
    assert result is None
    assert "--scale" in error
    assert evaluate(data, "--model", "zh-fast", "--scale", "hsk")[0]["scale"] == "hsk"


def test_a_model_of_another_language_is_refused(write_csv, evaluate):
    result, error = evaluate(write_csv(zip(CHINESE, "123", strict=True)), "--model", "en-fast")
    assert result is None
    assert "is in Chinese" in error


def test_rows_without_a_word_are_left_out_aloud(graded_rows, write_csv, evaluate):
    result, warnings = evaluate(write_csv([*graded_rows(6), ("12 34", 1)]), "--model", "en-fast")
    assert result["n"] == 6
    assert "Left out" in warnings


def test_a_doubt_about_the_table_is_passed_on(write_csv, evaluate):
    data = write_csv([(1, 1, 2), (2, 2, 1)], ["label", "guess", "guess"])
    assert "guess" in evaluate(data, "--predicted-column", "guess")[1]
