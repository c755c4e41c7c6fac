import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

# The first answer waits for a worker process to load spaCy.
LOADING_MS = 180_000


@pytest.fixture
def url(start_server, monkeypatch):
    monkeypatch.delenv("READLEVEL_GRAMMAR")
    return start_server()


def test_reasons_from_a_parse_follow_the_scores_and_are_fetched_once(editor, page):
    editor.write("We left. The house was sold.")
    page.keyboard.press("ArrowLeft")
    inspector = page.locator("#inspector")
    expect(inspector).to_contain_text("“was sold” is in the passive", timeout=LOADING_MS)
    with page.expect_request("**/v1/batch") as asked:
        page.keyboard.insert_text(" and a shop was built")
    assert asked.value.post_data_json["texts"] == ["The house was sold and a shop was built."]
    expect(inspector).to_contain_text("“was built” is in the passive")
