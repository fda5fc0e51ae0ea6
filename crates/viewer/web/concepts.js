// The concepts of many documents: how many are about each, and how many only mention it.

import { button, fill, html, searchBox } from "./dom.js";
import { rove } from "./keyboard.js";
import { counted, dotted, grouped } from "./wording.js";

const CONCEPTS_AT_ONCE = 50;

/**
 * @typedef {object} Concept
 * @property {string} key
 * @property {Entity} entity its first
 * @property {number} about
 * @property {number} passing the documents that only mention it
 */

/**
 * What makes the entities of different documents one concept.
 * @param {Entity} entity
 */
export function conceptKey({ concept, type, name }) {
  return concept ?? `${type}\n${name.toLowerCase()}`;
}

/**
 * The entity by which a document counts for a concept: of several, one in focus.
 * @param {Doc} doc
 * @param {string} key
 */
export function entityOf({ entities }, key) {
  const matches = entities.filter((entity) => conceptKey(entity) === key);
  return matches.find(({ focus }) => focus) ?? matches.at(0);
}

/** @param {Doc[]} documents */
function countConcepts(documents) {
  /** @type {Map<string, Concept>} */
  const concepts = new Map();
  for (const { entities } of documents) {
    const seen = new Set();
    for (const entity of [...entities.filter(({ focus }) => focus), ...entities]) {
      const key = conceptKey(entity);
      if (seen.has(key)) continue;
      seen.add(key);
      const concept = concepts.get(key) ?? { key, entity, about: 0, passing: 0 };
      concept[entity.focus ? "about" : "passing"]++;
      concepts.set(key, concept);
    }
  }
  return [...concepts.values()];
}

export class ConceptTable {
  /** @type {Concept[]} */
  #concepts = [];
  /** @type {Map<string, HTMLElement>} */
  #buttons = new Map();
  /** @type {string | undefined} */
  #pressed;
  /** @type {"about" | "passing"} */
  #order = "about";
  #query = "";
  #limit = CONCEPTS_AT_ONCE;
  #table = html("table");
  #head = html("thead");
  #more = button("", () => this.#showMore());
  #palette;
  #columns;
  #choose;

  /**
   * @param {Palette} palette
   * @param {boolean} isRanked whether any entity has a `focus`
   * @param {(entity: Entity) => void} choose
   */
  constructor(palette, isRanked, choose) {
    this.#palette = palette;
    this.#choose = choose;
    /** @type {["about" | "passing", string][]} */
    const ranked = [
      ["about", "About"],
      ["passing", "Only mention"],
    ];
    this.#columns = isRanked ? ranked : [/** @type {const} */ (["passing", "Documents"])];
    this.#drawHead();
    const search = searchBox("Find a concept", (query) => {
      this.#query = query;
      this.#restart();
    });
    const rows = html("div", { class: "scrolls" }, this.#table, this.#more);
    this.element = html(
      "aside",
      { class: "card concepts", "aria-label": "Concepts" },
      search,
      rows,
    );
  }

  /** @param {Doc[]} documents */
  count(documents) {
    this.#concepts = countConcepts(documents);
    this.#restart();
  }

  /** @param {string | undefined} pressed */
  press(pressed) {
    this.#pressed = pressed;
    for (const [key, name] of this.#buttons) name.ariaPressed = String(key === pressed);
  }

  #restart() {
    this.#limit = CONCEPTS_AT_ONCE;
    this.#drawRows();
  }

  #showMore() {
    const firstNew = this.#limit;
    this.#limit *= 2;
    this.#drawRows();
    [...this.#buttons.values()][firstNew].focus();
  }

  #drawHead() {
    const headers = this.#columns.map(([order, title], index) => {
      const sort = () => {
        for (const header of headers) header.ariaSort = null;
        headers[index].ariaSort = "descending";
        this.#order = order;
        this.#restart();
      };
      const attributes = { scope: "col", "aria-sort": index === 0 && "descending" };
      return /** @type {HTMLElement} */ (html("th", attributes, button(title, sort)));
    });
    this.#head.append(html("tr", {}, html("th", { scope: "col" }, "Concept"), headers));
    this.#table.append(this.#head, html("tbody"));
  }

  #drawRows() {
    const matches = this.#concepts
      .filter(({ entity: { name, type, concept } }) => {
        return dotted(name, type, concept).toLowerCase().includes(this.#query);
      })
      .sort((a, b) => b[this.#order] - a[this.#order] || b.about + b.passing - a.about - a.passing);
    const shown = matches.slice(0, this.#limit);
    const most = shown.reduce((most, { about, passing }) => Math.max(most, about + passing), 1);
    this.#buttons.clear();
    const body = html("tbody");
    const none = html("tr", {}, html("td", { class: "empty", colspan: 3 }, "No concept matches."));
    fill(body, shown.length > 0 ? shown.map((concept) => this.#drawRow(concept, most)) : none);
    rove(body, [...this.#buttons.values()]);
    this.#table.tBodies[0].replaceWith(body);
    this.press(this.#pressed);
    this.#more.hidden = shown.length === matches.length;
    this.#more.textContent = `Show more of ${counted(matches.length, "concept")}`;
  }

  /**
   * @param {Concept} concept
   * @param {number} most the documents that a full bar stands for
   */
  #drawRow(concept, most) {
    const { key, entity, about, passing } = concept;
    const title = dotted(entity.type, entity.concept ?? "not linked");
    const name = html("button", { type: "button", class: "swatch", title }, entity.name || key);
    this.#buttons.set(key, name);
    const bar = html("span", {
      class: "split",
      "--about": about / most,
      "--passing": passing / most,
    });
    return html(
      "tr",
      { "--colour": this.#palette.get(entity.type), onclick: () => this.#choose(entity) },
      html(
        "th",
        { scope: "row" },
        name,
        html("span", { class: "label type", "data-label": entity.type }),
        bar,
      ),
      this.#columns.map(([column]) => html("td", {}, grouped(concept[column]))),
    );
  }
}
