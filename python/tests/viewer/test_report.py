import random

from playwright.sync_api import expect

import focalis
from support import EXAMPLE, KNEE, SENTENCE, TINY, flags, marked_words

HOSTILE = "</script><script>alert(\"𝛼\")</script> <!-- 'q' &amp; <img src=x onerror=alert(1)>"


def mention(kind, *spans, **fields):
    return {"type": kind, "spans": spans, **fields}


def box_of(page, selector):
    return page.locator(selector).first.bounding_box()


def test_markup_in_any_field_stays_text(page, show):
    text = f"😀 {HOSTILE} gout"
    entity = {"name": HOSTILE, "type": HOSTILE, "concept": HOSTILE, "mentions": [0]}
    record = {
        "id": HOSTILE,
        "text": text,
        "sections": [{"kind": "abstract", "heading": HOSTILE, "start": 0, "end": len(text)}],
        "mentions": [mention(HOSTILE, [len(text) - 4, len(text)], concept=HOSTILE)],
        "entities": [entity],
        "meta": {"journal": HOSTILE},
    }
    show("convert", "-", given=[record, record])
    assert page.locator(".text p").all_text_contents() == [text] * 2
    assert page.locator("mark").all_text_contents() == ["gout"] * 2
    for selector in ("article h2", "article header small", ".text h3", ".name", "tbody button"):
        assert page.locator(selector).first.text_content() == HOSTILE
    page.locator("mark").first.hover()
    expect(page.get_by_role("tooltip")).to_contain_text(HOSTILE)
    assert page.locator("main img, main script").count() == 0


def test_random_mentions_mark_their_words(page, show):
    chance, records = random.Random(1), []
    for _ in range(10):
        text = "".join(chance.choices(["a", "é", "𝛼", "😀", "<", '"', "&", "中"], k=40))
        shapes = {tuple(sorted(chance.sample(range(41), chance.choice([2, 4, 6])))) for _ in text}
        spans = (zip(edges[::2], edges[1::2], strict=True) for edges in sorted(shapes)[::4])
        records.append({"text": text, "mentions": [mention("X", *each) for each in spans]})
    show("convert", "-", given=records)
    for number, record in enumerate(records):
        card, text = page.locator("article").nth(number), record["text"]
        assert card.locator(".text").text_content() == text
        spans = sorted(each["spans"] for each in record["mentions"])
        assert marked_words(card) == ["".join(text[a:b] for a, b in each) for each in spans]


def test_nested_mentions_stack_and_fragments_are_joined(page, show):
    mentions = [mention("Disease", [0, 6], [19, 25]), mention("Disease", [11, 25])]
    show("convert", "-", given=[{"text": "breast and ovarian cancer", "mentions": mentions}])
    assert "".join(page.locator('.gap[data-mention="0"]').all_text_contents()) == " and ovarian "
    expect(page.locator(".gap").first).to_have_css("border-bottom-style", "dashed")
    outer, inner = (box_of(page, f'[data-mention="{number}"]') for number in (0, 1))
    assert outer["y"] + outer["height"] > inner["y"] + inner["height"]


def test_hovering_explains_and_an_entity_lights_its_mentions(page, show, pipeline):
    show("annotate", EXAMPLE)
    document, card = pipeline(next(focalis.read(EXAMPLE))), page.locator("article").first
    assert card.locator(".focus .name").all_text_contents() == [e.name for e in document.focus]
    first = document.mentions[0]
    card.locator("mark").first.hover()
    for part in (first.type, first.concept, f"confidence {first.score:.2f}"):
        expect(page.get_by_role("tooltip")).to_contain_text(part)
    entity = card.get_by_role("button", name="Breast Neoplasms")
    entity.click()
    expect(card.locator("mark.lit")).to_have_text(["breast", "cancer"])
    expect(entity.locator("q")).to_contain_text("Cisplatin is given for breast")
    entity.click()
    expect(card.locator(".lit")).to_have_count(0)


def test_the_keyboard_reaches_mentions_entities_and_the_theme(page, show):
    show("annotate", "--text", SENTENCE)
    ground = "getComputedStyle(document.body).backgroundColor"
    light = page.evaluate(ground)
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    assert page.evaluate(ground) != light
    for key in ("Tab", "End", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("tooltip")).to_contain_text("MESH:D002945")
    expect(page.locator('.entity[aria-pressed="true"] .name')).to_have_text("Cisplatin")
    for key in ("Escape", "Tab", "ArrowDown", "Space"):
        page.keyboard.press(key)
    expect(page.locator(".entity").nth(1)).to_have_attribute("aria-pressed", "true")


def test_a_concept_filters_many_documents_of_which_few_are_drawn(page, show):
    def paper(number):
        name = "gout" if number % 4 == 0 else "acne"
        entity = {"name": name, "type": "Disease", "mentions": [0], "focus": number % 5 == 0}
        found = {"mentions": [mention("Disease", [0, 4])], "entities": [entity]}
        return {"id": f"p{number}", "text": f"{name} in case{number}.", **found}

    show("convert", "-", given=map(paper, range(2000)))
    expect(page.locator("article")).to_have_count(10)
    row = page.get_by_role("row").filter(has_text="gout")
    expect(row.locator("td")).to_have_text(["100", "400"])
    row.click()
    expect(page.get_by_role("status")).to_have_text("500 documents")
    page.get_by_role("button", name="About 100").click()
    page.get_by_role("button", name="Next").click()
    expect(page.locator("article h2")).to_have_text([f"p{n}" for n in range(200, 400, 20)])
    page.get_by_role("button", name="Clear").click()
    page.get_by_label("Search the documents").fill("CASE1999")
    expect(page.locator("article h2")).to_have_text(["p1999"])


def test_the_heat_map_shows_the_chosen_sentences_decisions(page, show):
    show("annotate", "--text", f"No pain here.\n\n{KNEE}", "--explain", *flags(TINY))
    page.get_by_text("Pointer heat map").click()
    page.get_by_label("Sentence", exact=True).select_option(label=KNEE)
    expect(page.locator(".heat-map thead th:not(.mark)")).to_have_text(KNEE.split())
    expect(page.locator(".heat-map .whole th").filter(has_text="knee cramps")).to_have_count(1)
    page.get_by_label("Sentence", exact=True).select_option(index=0)
    page.get_by_label("All frames").check()
    expect(page.locator(".heat-map thead th:not(.mark)")).to_have_text(["No", "pain", "here", "."])


def test_a_report_of_nothing_says_so(page, show):
    show("convert", "-", given=[{"id": "7", "deleted": True}])
    expect(page.locator("main")).to_contain_text("There are no documents.")


def test_a_notebook_shows_the_viewer(page, pipeline):
    page.set_content(pipeline(f"{HOSTILE} Aspirin")._repr_html_())
    expect(page.frame_locator("iframe").locator(".text")).to_have_text(f"{HOSTILE} Aspirin")
    expect(page.frame_locator("iframe").locator("mark").last).to_have_text("Aspirin")
