// Any number of documents. Several get a search and a table of concepts, which filter them.

import { articleCard } from "./article.js";
import { ConceptTable, conceptKey, entityOf } from "./concepts.js";
import { button, fill, html, searchBox, swatch } from "./dom.js";
import { matcher, pagedList } from "./pager.js";
import { choosePalette, legend } from "./palette.js";
import { grouped } from "./wording.js";

/** @type {[name: string, admits: (entity: Entity) => boolean][]} */
const ROLES = [
  ["All", () => true],
  ["About", ({ focus }) => focus === true],
  ["Only mention", ({ focus }) => focus !== true],
];

/**
 * The items that have a concept, those most about it first.
 * @param {ReportItem[]} items
 * @param {string} key
 */
function itemsWith(items, key) {
  const found = items.flatMap((item) => {
    const entity = entityOf(item.document, key);
    return entity ? [{ item, entity }] : [];
  });
  return found.sort((a, b) => (b.entity.score ?? 0) - (a.entity.score ?? 0));
}

/**
 * @param {ReportItem[]} items
 * @param {Palette} palette
 */
function browser(items, palette) {
  const entities = items.flatMap((item) => item.document.entities);
  const isRanked = entities.some(({ focus }) => focus !== undefined);
  let searched = items;
  /** @type {Entity | undefined} */
  let filter;
  const filterBar = html("div", { class: "toolbar filter" });
  const list = pagedList((/** @type {{item: ReportItem, entity?: Entity}} */ { item, entity }) => {
    return articleCard(item, palette, { chosen: entity });
  });

  const showConcept = (/** @type {Entity} */ entity) => {
    const found = itemsWith(searched, conceptKey(entity));
    const roles = ROLES.map(([name, admits]) => {
      const admitted = found.filter(({ entity }) => admits(entity));
      const role = button(`${name} ${grouped(admitted.length)}`, () => {
        for (const other of roles) other.ariaPressed = String(other === role);
        list.show(admitted);
      });
      return role;
    });
    const clear = button("Clear", () => {
      setFilter(undefined);
      search.focus();
    });
    const switches = isRanked && html("span", { class: "segments" }, roles);
    fill(
      filterBar,
      swatch(entity.name || conceptKey(entity), palette.get(entity.type)),
      switches,
      clear,
    );
    roles[0].click();
  };

  const setFilter = (/** @type {Entity | undefined} */ entity) => {
    filter = entity;
    table.press(entity && conceptKey(entity));
    filterBar.hidden = !entity;
    if (entity) showConcept(entity);
    else list.show(searched.map((item) => ({ item })));
  };

  const setQuery = (/** @type {string} */ query) => {
    const matches = matcher(query);
    searched = items.filter((item) => matches(item.document));
    table.count(searched.map((item) => item.document));
    setFilter(filter);
  };

  const table = new ConceptTable(palette, isRanked, (entity) => {
    setFilter(filter && conceptKey(filter) === conceptKey(entity) ? undefined : entity);
    if (results.getBoundingClientRect().top < 0) results.scrollIntoView();
  });
  const search = searchBox("Search the documents", setQuery);
  const toolbar = html("div", { class: "toolbar" }, search, list.status, legend(palette));
  const results = html("div", { class: "results" }, toolbar, filterBar, list.element);
  setQuery("");
  return html("div", { class: "corpus" }, entities.length > 0 && table.element, results);
}

/**
 * @param {ReportItem[]} items
 * @param {Child} [tools] for the header of a lone document
 */
export function corpusView(items, tools) {
  if (items.length === 0) return html("p", { class: "card empty" }, "There are no documents.");
  const palette = choosePalette(items.map((item) => item.document));
  if (items.length > 1) return browser(items, palette);
  return articleCard(items[0], palette, { tools: [legend(palette), tools] });
}
