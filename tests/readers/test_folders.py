import pytest

from readlevel.core.errors import UnreadableError
from readlevel.readers import find_files
from readlevel.readers.folders import holds_texts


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
    assert {path.name for path in found.hidden} == {".git", ".hidden.md", "~$lock.xlsx", "__MACOSX"}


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
    assert found.hidden == (texts / "alias", texts / "more/again", texts / "real/up")


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("package.json", '{"name": "A small site for our class"}', False),
        ("tsconfig.json", '{"compilerOptions": {"strict": true}}', False),
        ("settings.json", '// comment\n{"a": 1,}', False),
        ("words.json", '["text", "word"]', False),
        ("menu.json", '{"name": "a", "nav": {"text": "Home"}}', False),
        ("labels.json", '{"ok": {"text": "Fine"}, "no": {"text": "Cancel"}}', False),
        ("marks.csv", "name,mark\nAda,1\n", False),
        ("rows.json", '[{"Text": "We ran."}]', True),
        ("one.JSON", '{"id": 1, "text": "We ran."}', True),
        ("cut.json", '[{"text": "We ra', True),
        ("damaged.xlsx", "PK", True),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_only_tables_of_texts_count_in_a_folder(tmp_path, name, content, expected, encoding):
    (tmp_path / name).write_text(content, encoding)
    assert holds_texts(tmp_path / name) is expected


def test_a_missing_folder_is_an_error(tmp_path):
    with pytest.raises(UnreadableError, match="gone"):
        find_files(tmp_path / "gone")
