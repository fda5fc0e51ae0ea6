import json
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from openapi_spec_validator import validate
from playwright.sync_api import expect

from support import COMMAND, EXAMPLE, SENTENCE, command, marked_words


@contextmanager
def serving(*options):
    words = [*COMMAND, "serve", "--port", "0", *options]
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield server.stderr.readline().removeprefix("listening on ").strip()
        finally:
            server.kill()


@pytest.fixture(scope="module")
def address():
    with serving() as address:
        yield address


def paste(page, text):
    page.get_by_label("Text", exact=True).fill(text)
    page.get_by_role("button", name="Annotate").click()


def download(page, title):
    page.get_by_label("Format").select_option(label=title)
    with page.expect_download() as started:
        page.get_by_role("button", name="Download").click()
    return Path(started.value.path())


def test_paste_annotate_click_and_download(page, address):
    text = f"😀𝛼 <script>alert(\"x\")</script> 'quoted'. {SENTENCE}"
    page.goto(address)
    paste(page, text)
    expect(page.locator(".text")).to_have_text(text)
    assert marked_words(page.locator("article"))[-3:] == [
        "renalfailure",
        "hepatic failure",
        "cisplatin",
    ]
    page.get_by_role("button", name="Cisplatin").click()
    expect(page.locator("mark.lit")).to_have_text(["cisplatin"])
    [found] = map(json.loads, download(page, "JSON Lines").read_text().splitlines())
    [expected] = command("annotate", "--text", text)
    assert (found["text"], found["mentions"]) == (text, expected["mentions"])


def test_a_dropped_file_is_filtered_and_downloaded_in_every_format(page, address):
    page.goto(address)
    drop = """content => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([content], "abstracts.xml"));
        document.dispatchEvent(new DragEvent("drop", {dataTransfer}));
    }"""
    page.evaluate(drop, EXAMPLE.read_text())
    expect(page.locator("article")).to_have_count(2)
    page.get_by_role("row").filter(has_text="Amifostine").click()
    expect(page.locator("article h2")).to_have_text(["example-1"])
    command("annotate", EXAMPLE, "-o", "expected.csv")
    assert download(page, "CSV").read_bytes() == Path("expected.csv").read_bytes()
    for title in page.get_by_label("Format").locator("option").all_text_contents():
        saved = download(page, title)
        if title in ("CSV", "TSV", "HTML report"):
            assert "Amifostine" in saved.read_text()
        else:
            assert [each["id"] for each in command("convert", saved)] == ["example-1", "example-2"]


def test_a_bad_file_shows_its_cause(page, address):
    Path("cut.xml").write_bytes(EXAMPLE.read_bytes()[:1500])
    page.goto(address)
    page.locator("input[type=file]").set_input_files("cut.xml")
    expect(page.get_by_role("alert")).to_contain_text("cut.xml, line")


def test_the_page_asks_for_the_token(page):
    with serving("--token", "secret", "--model", "none") as address:
        page.goto(address)
        paste(page, "Aspirin")
        for label, token in [("needs its token", "wrong"), ("was refused", "secret")]:
            page.get_by_label(label).fill(token)
            page.keyboard.press("Enter")
        expect(page.locator("mark")).to_have_text("Aspirin")


def test_the_description_is_valid_and_its_example_works(page, address):
    description = page.request.get(f"{address}/openapi.json").json()
    validate(description)
    request = description["paths"]["/annotate"]["post"]["requestBody"]["content"]
    example = request["application/json"]["example"]
    answer = page.request.post(f"{address}/annotate", data=example).json()
    assert [answer] == command("annotate", "--text", example["text"])
