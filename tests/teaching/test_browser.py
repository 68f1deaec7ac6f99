import subprocess
import sys
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from playwright.sync_api import expect

NOTES = (
    "# Title\n\n## One\n\n```diag\ncheck a/b, b/c |- a/c\ndraw a, a\\b |- b\n```\n\n## Two\n\n$x^2$"
)


@pytest.fixture
def page(browser):
    page = browser.new_page()
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    page.close()
    assert errors == []


def test_a_page_works_offline_and_unfolds_its_proofs(command, page, tmp_path):
    (tmp_path / "a.md").write_text(NOTES)
    command("build", tmp_path / "a.md", "-o", tmp_path / "a.html")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "a.html").as_uri())
    steps = page.locator(".proof li:visible")
    expect(steps).to_have_count(0)
    page.click("summary")
    expect(steps).to_have_count(1)
    page.click("text=Next step")
    expect(steps).to_have_count(2)
    page.click("text=All steps")
    expect(steps).to_have_count(page.locator(".proof li").count())
    assert page.locator("figure svg").bounding_box()["width"] > 30
    assert requests == [(tmp_path / "a.html").as_uri()]


def test_slides_turn_with_the_arrow_keys(command, page, tmp_path):
    (tmp_path / "a.md").write_text(NOTES)
    command("build", tmp_path / "a.md", "--slides", "-o", tmp_path / "a.html")
    page.goto((tmp_path / "a.html").as_uri())
    for key, heading in [("ArrowRight", "One"), ("ArrowRight", "Two"), ("ArrowLeft", "One")]:
        page.keyboard.press(key)
        expect(page.locator("h2:visible")).to_have_text(heading)


def test_watch_follows_saves_and_shows_errors_in_place(page, tmp_path):
    notes, lexicon = tmp_path / "a.md", tmp_path / "words.diag"
    lexicon.write_text("word Ada : s")
    notes.write_text('Before.\n\n```diag\nimport "words.diag"\ncheck "Ada" |- s\n```\n\nAfter.')
    words = [sys.executable, "-m", "diagrammar", "watch", notes]
    expect.set_options(timeout=60_000)
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().split()[-1]
            assert address.startswith("http://127.0.0.1:")
            page.goto(address)
            expect(page.locator(".badge")).to_have_text("true")
            lexicon.write_text("word Ada : np")
            expect(page.locator(".failed .badge")).to_have_text("false")
            draft = tmp_path / "draft"
            draft.write_text(notes.read_text().replace('"Ada"', '"Adda"'))
            draft.replace(notes)
            expect(page.locator(".block .fault")).to_contain_text("a.md:5")
            expect(page.locator("main")).to_contain_text("After.")
            with pytest.raises(HTTPError, match="403"):
                build_opener(ProxyHandler({})).open(Request(address, headers={"Host": "a.test:80"}))
        finally:
            server.terminate()
