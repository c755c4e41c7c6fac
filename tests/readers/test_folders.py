import pytest

from readlevel.core.errors import UnreadableError
from readlevel.readers import find_files


def make(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("Hi")
    return tuple(folder / name for name in names)


def test_files_are_sorted_and_other_kinds_are_counted(tmp_path):
    readable = make(tmp_path, "a b.TXT", "sub/rows.csv", "sub/课文.md", "z.html")
    others = make(tmp_path, "photo.png")
    make(tmp_path, ".git/a.txt", ".hidden.md", "~$lock.xlsx", "__MACOSX/a.txt")
    found = find_files(tmp_path)
    assert (found.paths, found.skipped) == (readable, others)


def test_links_are_followed_once_and_never_back_up(tmp_path):
    make(tmp_path, "texts/real/a.txt", "elsewhere/b.txt", "sibling.txt")
    texts = tmp_path / "texts"
    (texts / "alias").symlink_to(texts / "real")
    (texts / "real/up").symlink_to(tmp_path)
    (texts / "more").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "elsewhere/again").symlink_to(tmp_path / "elsewhere")
    (texts / "self.txt").symlink_to(texts / "self.txt")
    found = find_files(texts)
    assert found.paths == (texts / "more/b.txt", texts / "real/a.txt")
    assert found.skipped == (texts / "self.txt",)


def test_a_missing_folder_is_an_error(tmp_path):
    with pytest.raises(UnreadableError, match="gone"):
        find_files(tmp_path / "gone")
