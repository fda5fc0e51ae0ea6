// A long list of documents, of which only one page is ever drawn.

import { button, fill, html } from "./dom.js";
import { hideTooltip } from "./tooltip.js";
import { counted, grouped } from "./wording.js";

const PAGE_LENGTH = 10;

/**
 * A test for whether a document has every word of a query, in its id or its text.
 * @param {string} query in lower case
 */
export function matcher(query) {
  const words = query.split(/\s+/).filter(Boolean);
  return (/** @type {Doc} */ { id, text }) => {
    const searched = words.length > 0 ? `${id}\n${text}`.toLowerCase() : "";
    return words.every((word) => searched.includes(word));
  };
}

/**
 * @template Item
 * @param {(item: Item) => HTMLElement} draw
 */
export function pagedList(draw) {
  /** @type {Item[]} */
  let items = [];
  let first = 0;
  const status = html("span", { class: "count", role: "status" });
  const cards = html("div", { class: "cards", tabindex: -1 });
  const turn = (/** @type {number} */ pages) => {
    first += pages * PAGE_LENGTH;
    update();
    cards.focus({ preventScroll: true });
    if (cards.getBoundingClientRect().top < 0) cards.scrollIntoView();
  };
  const previous = button("Previous", () => turn(-1));
  const next = button("Next", () => turn(1));
  const range = html("span");
  const pages = html("nav", { class: "pages", "aria-label": "Pages" }, previous, range, next);

  const update = () => {
    hideTooltip();
    const page = items.slice(first, first + PAGE_LENGTH);
    const none = html("p", { class: "card empty" }, "No document matches.");
    fill(cards, page.length > 0 ? page.map(draw) : none);
    status.textContent = counted(items.length, "document");
    const last = first + page.length;
    range.textContent = `${grouped(first + 1)}–${grouped(last)} of ${grouped(items.length)}`;
    previous.disabled = first === 0;
    next.disabled = last === items.length;
    pages.hidden = items.length <= PAGE_LENGTH;
  };

  /** @param {Item[]} matches */
  const show = (matches) => {
    items = matches;
    first = 0;
    update();
  };
  return { element: html("div", {}, cards, pages), status, show };
}
