from pathlib import Path

from playwright.sync_api import expect

import focalis
from support import FIXTURES, KNEE, json_lines


def panel(page, title):
    return page.locator(".panel, .tile").filter(has=page.get_by_role("heading", name=title))


def test_the_scores_page_has_the_plots_and_both_sides(page, show):
    def write(name, *shapes):
        mentions = [{"type": "Disorder", "spans": spans} for spans in shapes]
        records = [{"id": "a", "text": KNEE, "mentions": mentions}, {"id": "b", "text": "Fine."}]
        Path(name).write_text(json_lines(records))

    write("gold.jsonl", [[0, 14]], [[10, 14], [20, 32]], [[10, 14], [37, 43]])
    write("found.jsonl", [[0, 14]], [[10, 14], [20, 32]], [[37, 43]])
    show("eval", "gold.jsonl", "found.jsonl", "--html")
    expect(panel(page, "F1, mentions").locator("strong")).to_have_text("66.67")
    by_gap = panel(page, "F1 by gap length").locator(".value")
    expect(by_gap).to_have_text(["66.7", "100.0", "0.0"])
    expect(panel(page, "Boundary errors").locator("rect")).not_to_have_count(0)
    expect(page.locator("article small").first).to_have_text("2 right · 1 missed · 1 wrong")
    page.get_by_label("Only with errors").check()
    expect(page.locator("article h2")).to_have_text(["a"])


def test_training_leaves_its_curves(page):
    knees, encoder = FIXTURES / "knee.jsonl", FIXTURES / "tiny-bert"
    folder = focalis.train(knees, dev=knees, out="model", encoder=encoder, epochs=3)
    page.goto((folder / "training.html").as_uri())
    expect(panel(page, "Training loss").locator("polyline")).to_have_count(1)
    expect(page.locator(".panel").filter(has_text="Dev f1").locator("circle")).to_have_count(3)
    expect(panel(page, "Epochs").locator("tbody tr")).to_have_count(3)
