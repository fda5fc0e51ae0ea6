// One document: its text beside its entities.

import { html } from "./dom.js";
import { entityList } from "./entities.js";
import { heatMap } from "./heatmap.js";
import { MarkedText } from "./text.js";
import { dotted } from "./wording.js";

/**
 * @param {Doc} doc
 * @param {Palette} palette
 */
function looksByType({ mentions, entities }, palette) {
  const looks = mentions.map(({ type }) => {
    return { colour: palette.get(type) ?? "", names: /** @type {string[]} */ ([]) };
  });
  for (const { concept, name, mentions } of entities) {
    if (concept) for (const mention of mentions) looks[mention]?.names.push(name);
  }
  return looks;
}

/** @param {Doc} doc */
function citation({ meta = {} }) {
  return dotted(...[meta.journal, meta.year, meta.doi].filter((part) => typeof part !== "object"));
}

/**
 * @param {ReportItem} item
 * @param {Palette} palette
 * @param {{chosen?: Entity, tools?: Child}} options the entity lit at first, and more for the header
 */
export function articleCard({ document: doc, sentences }, palette, { chosen, tools }) {
  const select = (/** @type {Entity | undefined} */ entity) => {
    chosen = entity;
    text.light(entity?.mentions ?? []);
    list.press(entity);
  };
  const toggle = (/** @type {Entity | undefined} */ entity) => {
    select(entity === chosen ? undefined : entity);
  };
  const text = new MarkedText(doc, looksByType(doc, palette), (mention) => {
    toggle(doc.entities.find(({ mentions }) => mentions.includes(mention)));
  });
  const list = entityList(doc.entities, palette, (entity) => {
    toggle(entity);
    text.reveal();
  });
  select(chosen);
  const card = html(
    "article",
    { class: "card" },
    html("header", {}, html("h2", {}, doc.id), html("small", {}, citation(doc)), tools),
    html("div", { class: "columns" }, text.element, doc.entities.length > 0 && list.element),
    doc.frames && sentences && heatMap(doc.text, doc.frames, sentences),
  );
  card.addEventListener("keydown", ({ key }) => key === "Escape" && select(undefined));
  return card;
}
