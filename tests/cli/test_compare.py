import json

import pytest

OLD = (
    "# Water\n\nWe live here. Prolonged drought depleted the aquifer beneath the municipality, and "
    "the authorities consequently prohibited irrigation of the gardens.\n"
)
NEW = (
    "# Water\n\nWe live here. A long drought dried the wells beneath the town.\n"
    "So the authorities stopped us from watering the gardens.\n"
)


@pytest.fixture(autouse=True)
def versions(files):
    files({"old.md": OLD, "new.md": NEW})


def test_the_view_has_the_verdict_and_only_the_edits(command):
    status, out, _ = command("compare", "old.md", "new.md")
    assert status == 0
    for part in ("The new text is easier", "2 same, 1 split", "- line 3", "+ line 4", "±"):
        assert part in out
    assert "We live here" not in out


def test_a_piped_version_is_read_in_the_others_format(command):
    run = command("compare", "-", "old.md", "--format", "json", stdin=OLD)
    comparison = json.loads(run.out)
    assert (comparison["verdict"], comparison["old"]["source"]) == ("unchanged", "-")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("de.txt", "Wir wohnen hier und trinken jeden Tag Wasser.", "only within one language"),
        ("blank.txt", "", "blank.txt: The text has no prose"),
        ("rows.csv", "text\nWe ran.", "is a table"),
    ],
)
def test_what_cannot_be_compared_is_explained(command, files, name, content, cause):
    files({name: content})
    status, out, err = command("compare", "old.md", name)
    assert (status, out) == (2, "")
    assert cause in err
