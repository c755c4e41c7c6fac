import csv
import io
from pathlib import Path

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

EASY = "The cat sat on the mat. We like the cat."
HARD = "The hypothesis provoked scepticism among entomologists until measurements corroborated it."
MARKUP = "<img src=x onerror=alert(1)>"


def test_a_dropped_file_is_read_and_undo_brings_the_draft_back(editor, page):
    editor.write(EASY)
    editor.drop({"notes.md": f"# Notes\r\n\r\n{HARD}"})
    expect(page.locator(".sentence").last).to_have_text(HARD)
    expect(page.get_by_label("Read as")).to_have_value("md")
    editor.click("Undo")
    editor.expect_text(EASY)
    expect(page.get_by_label("Read as")).to_have_value("txt")
    expect(page.locator("#draft-name")).to_have_text("Your text")


def test_a_web_page_opens_as_its_prose(editor):
    editor.drop({"page.html": f"<nav>Home</nav><h1>Cats</h1><p>{EASY}</p><script>x()</script>"})
    editor.expect_text(f"Cats\n\n{EASY}")


@pytest.mark.parametrize("name", ["de-igel.docx", "de-igel.pdf"])
def test_a_word_or_pdf_file_opens_as_its_prose(editor, page, name):
    with page.expect_file_chooser() as dialog:
        editor.click("Open file")
    dialog.value.set_files(Path(__file__).parents[1] / "readers" / "saved" / name)
    expect(page.locator(".cm-line").first).to_have_text("Der Igel im Garten", timeout=60_000)
    expect(page.locator("#draft-name")).to_have_text(name)


def test_an_unreadable_file_leaves_the_draft_alone(editor, page):
    editor.write(EASY)
    editor.drop({"photo.gif": "GIF89a"})
    expect(page.locator("#notice")).to_contain_text("photo.gif: This is an image")
    editor.expect_text(EASY)


def test_html_in_a_text_a_file_name_or_a_term_shows_as_text(editor, page):
    text = f"{HARD[:-1]} {MARKUP} again."
    editor.drop({f"{MARKUP}.txt": text})
    expect(page.locator("#hardest .excerpt")).to_have_text(text)
    expect(page.locator("#draft-name")).to_have_text(f"{MARKUP}.txt")
    page.get_by_label("Word to add").fill(MARKUP)
    editor.click("Add")
    expect(page.locator("#known")).to_contain_text(MARKUP)
    saved = editor.download("Save report")
    assert "<img" not in saved
    assert "&lt;img src=x onerror=alert(1)&gt;.txt" in saved

    editor.drop({f"{MARKUP}.txt": text, f"{MARKUP}.gif": "GIF89a"})
    expect(page.locator("#ranking bdi")).to_have_text([f"{MARKUP}.txt", f"{MARKUP}.gif"])
    expect(page.locator("img[src=x]")).to_have_count(0)


def test_the_library_ranks_filters_exports_and_opens(editor, page):
    table = f"id,text\n=1+1,{EASY} It is warm.\nempty,\n"
    editor.drop({"hard.txt": HARD, "class.csv": table, "zh.txt": "我很喜欢喝茶。"})
    names = ["=1+1 (class.csv:2)", "hard.txt", "zh.txt", "empty (class.csv:3)"]
    expect(page.locator("#ranking bdi")).to_have_text(names)
    rows = list(csv.DictReader(io.StringIO(editor.download("Export CSV"))))
    assert [row["source"] for row in rows] == ["class.csv:2", "hard.txt", "zh.txt", "class.csv:3"]
    assert rows[0]["id"] == "'=1+1"

    page.get_by_label("Order").select_option("Hardest first")
    expect(page.locator("#ranking bdi").first).to_have_text("hard.txt")
    page.get_by_label("Filter by level").select_option(f"CEFR {rows[0]['cefr']}")
    expect(page.locator("#ranking bdi")).to_have_text(names[:1])
    assert len(editor.download("Export CSV").splitlines()) == 2
    editor.click(names[0])
    editor.expect_text(f"{EASY} It is warm.")
    expect(page.locator("#level")).to_be_visible()


def test_a_dropped_folder_fills_the_library(editor, page, tmp_path):
    (tmp_path / "class" / "week 2").mkdir(parents=True)
    for name, text in {"a.txt": HARD, "week 2/a.txt": EASY, ".hidden.txt": EASY}.items():
        (tmp_path / "class" / name).write_text(text, "utf-8")
    mouse = page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(tmp_path / "class")], "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        mouse.send("Input.dispatchDragEvent", {"type": step, "x": 300, "y": 300, "data": data})
    expect(page.locator("#ranking bdi")).to_have_text(["class/week 2/a.txt", "class/a.txt"])
    expect(page.locator("#drop-hint")).to_be_hidden()


def test_the_library_follows_the_model(editor, page):
    editor.drop({"a.txt": HARD, "b.txt": EASY})
    expect(page.locator("caption")).to_contain_text(["en-fast"])
    page.get_by_role("combobox", name="Model").select_option("en-open")
    expect(page.locator("caption")).to_have_count(1)
    expect(page.locator("table", has_text="en-open").locator("bdi")).to_have_count(2)


def test_the_glossary_is_imported_and_exported(editor, page):
    editor.write(HARD)
    expect(page.locator("#rare")).to_contain_text("entomologists")
    with page.expect_file_chooser() as chooser:
        editor.click("Import list")
    terms = "entomologist, Café\r\ncafé\r\n".encode("utf-16")
    chooser.value.set_files({"name": "terms.txt", "mimeType": "text/plain", "buffer": terms})
    expect(page.locator("#rare")).not_to_contain_text("entomologists")
    assert editor.download("Export list") == "entomologist\nCafé\n"
    editor.click("Remove entomologist")
    expect(page.locator("#rare")).to_contain_text("entomologists")


def test_print_shows_the_report_with_its_style(editor, page):
    editor.write(HARD)
    editor.click("Print")
    report = page.frame_locator("iframe")
    expect(report.locator(".passage")).to_contain_text(HARD)
    expect(report.locator(".tag").first).to_have_css("white-space", "nowrap")


def test_the_api_page_works_offline(page, url):
    page.goto(f"{url}docs")
    page.get_by_text("Score one text").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"status": "ok"')


def test_the_editor_asks_for_the_servers_token(page, start_server):
    page.goto(start_server("--token", "sesame"))
    for token, title in (("wrong", "needs a token"), ("sesame", "is wrong")):
        expect(page.get_by_role("dialog")).to_contain_text(title)
        page.get_by_role("textbox", name="Token").fill(token)
        page.keyboard.press("Enter")
    page.get_by_role("button", name="English").click()
    expect(page.locator("#level")).to_be_visible()
