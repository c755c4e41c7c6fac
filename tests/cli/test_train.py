import json

import pytest

import readlevel
from readlevel.cli import main

CEFR = ["A2", "B1", "B2"]


def labelled(rows, labels):
    return [(text, labels[level]) for text, level in rows]


def evaluated(capsys, *arguments):
    capsys.readouterr()
    assert main(["evaluate", *arguments, "--format", "json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_a_model_learns_levels_and_beats_the_commonest_one(
    graded_rows, write_csv, tmp_path, capsys
):
    out = str(tmp_path / "model")
    assert main(["train", write_csv(labelled(graded_rows(), CEFR)), "--out", out]) == 0
    assert "held-out" in capsys.readouterr().out

    result = evaluated(capsys, write_csv(labelled(graded_rows(30, seed=1), CEFR)), "--model", out)
    assert result["n"] == 30
    assert result["metrics"]["accuracy"] > 0.9
    assert result["baseline"]["accuracy"] == pytest.approx(1 / 3)
    report = readlevel.assess(graded_rows(3, seed=2)[2][0], model=out)
    assert (report.model.name, report.levels["label"].label) == ("model", "B2")
    assert "Held-out figures" in (tmp_path / "model" / "README.md").read_text("utf-8")


@pytest.mark.parametrize("scores", [(400.5, 800.5, 1200.5), (0.003, 0.002, 0.001)])
def test_a_model_learns_scores_of_any_size_and_direction(
    graded_rows, write_csv, tmp_path, capsys, scores
):
    out = str(tmp_path / "model")
    assert main(["train", write_csv(labelled(graded_rows(), scores)), "--out", out]) == 0
    assert ("easier text" in capsys.readouterr().err) == (scores[0] > scores[2])

    result = evaluated(capsys, write_csv(labelled(graded_rows(30, seed=1), scores)), "--model", out)
    assert result["metrics"]["rmse"] < result["baseline"]["rmse"] / 3
    easy, _, hard = (readlevel.assess(text, model=out) for text, _ in graded_rows(3, seed=2))
    assert easy.difficulty < hard.difficulty
    assert easy.levels["label"].value == pytest.approx(scores[0], rel=0.2)
    assert easy.levels["label"].probabilities is None


def test_two_levels_and_ten_texts_are_enough(graded_rows, write_csv, tmp_path, capsys):
    rows = [(text, level) for text, level in graded_rows(15) if level != 1]
    out = str(tmp_path / "model")
    assert main(["train", write_csv(rows), "--out", out]) == 0
    assert "only 10 texts" in capsys.readouterr().err
    easy, _, hard = (readlevel.assess(text, model=out) for text, _ in graded_rows(3, seed=2))
    assert (easy.levels["label"].label, hard.levels["label"].label) == ("0", "2")


def test_the_same_seed_gives_the_same_model(graded_rows, write_csv, tmp_path):
    data, out = write_csv(graded_rows(15)), tmp_path / "model"
    saved = []
    for _ in range(2):
        assert main(["train", data, "--out", str(out), "--seed", "3"]) == 0
        saved.append({path.name: path.read_bytes() for path in out.iterdir()})
    assert saved[0] == saved[1]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda rows: rows[:6], "too few"),
        (lambda rows: [(text, 1) for text, _ in rows], "level"),
        (lambda rows: rows[:2] * 8, "too few groups"),
        (lambda rows: [*rows, ("Some text.", "")], "no label"),
        (lambda rows: labelled(rows, ["low", "mid", "top"]), "--levels"),
        (
            lambda rows: (
                rows + [(f"Der Hund ist {n} Jahre alt und sehr lieb.", 1) for n in range(9)]
            ),
            "mixes languages",
        ),
    ],
)
def test_bad_data_is_refused_and_nothing_is_written(
    graded_rows, write_csv, tmp_path, capsys, change, cause
):
    assert main(["train", write_csv(change(graded_rows(15))), "--out", str(tmp_path / "m")]) == 2
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "m").exists()


def test_a_folder_of_other_files_is_never_replaced(graded_rows, write_csv, tmp_path, capsys):
    data = write_csv(graded_rows(15))
    assert main(["train", data, "--out", str(tmp_path)]) == 2
    assert "not a model's" in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["data.csv"]
