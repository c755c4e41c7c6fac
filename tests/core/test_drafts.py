import pytest

from readlevel.core.drafts import draft_in, write_whole


def test_a_file_is_replaced_and_no_draft_stays(tmp_path):
    for content in (b"old", b"new"):
        write_whole(tmp_path / "result", content)
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("result", b"new")]


@pytest.mark.parametrize("start", [lambda d: d.touch(), lambda d: (d / "a").mkdir(parents=True)])
def test_an_interrupted_draft_is_removed(tmp_path, start):
    def write():
        with draft_in(tmp_path) as draft:
            start(draft)
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write()
    assert not any(tmp_path.iterdir())
