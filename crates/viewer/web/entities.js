// A document's entities, from focus to background.

import { html } from "./dom.js";
import { rove } from "./keyboard.js";
import { dotted, grouped } from "./wording.js";

/** @type {[title: string, focus: boolean | undefined][]} */
const RANKS = [
  ["Focus", true],
  ["Background", false],
  ["Entities", undefined],
];

/**
 * @param {Entity} entity
 * @param {Palette} palette
 * @param {() => void} onclick
 */
function entityButton(entity, palette, onclick) {
  const { name, type, concept, mentions, score, focus_reason: reason } = entity;
  const places = Object.entries(reason?.sections ?? {}).map(([kind, n]) => `${n}× in ${kind}`);
  const isPlaced = Object.keys(reason?.sections ?? {}).some((kind) => kind !== "other");
  const count = isPlaced ? places.join(", ") : `${grouped(mentions.length)}×`;
  return html(
    "button",
    {
      type: "button",
      class: "entity",
      "aria-pressed": "false",
      "--colour": palette.get(type),
      onclick,
    },
    html("span", { class: "name swatch" }, name || concept),
    score !== undefined && [
      html("span", { class: "meter", "--share": score }),
      html("span", { class: "score" }, score.toFixed(2)),
    ],
    html("small", {}, dotted(type, count)),
    html(
      "span",
      { class: "reason" },
      html("code", {}, concept ?? "not linked"),
      reason && html("q", { title: "The sentence that weighs most" }, reason.sentence),
    ),
  );
}

/**
 * @param {Entity[]} entities
 * @param {Palette} palette
 * @param {(entity: Entity) => void} choose
 */
export function entityList(entities, palette, choose) {
  /** @type {Map<Entity, HTMLElement>} */
  const buttons = new Map();
  const element = html("div", { class: "entities", role: "group", "aria-label": "Entities" });
  for (const [title, focus] of RANKS) {
    const rows = entities
      .filter((entity) => entity.focus === focus)
      .map((entity) => {
        const row = entityButton(entity, palette, () => choose(entity));
        buttons.set(entity, row);
        return row;
      });
    if (rows.length === 0) continue;
    element.append(html("section", { class: title.toLowerCase() }, html("h3", {}, title), rows));
  }
  rove(element, [...buttons.values()]);

  /** @param {Entity | undefined} chosen */
  const press = (chosen) => {
    for (const [entity, row] of buttons) {
      row.ariaPressed = String(entity === chosen);
      if (entity === chosen) scrollWithin(element, row);
    }
  };
  return { element, press };
}

/**
 * Unlike `scrollIntoView`, it leaves the page where the reader has it.
 * @param {HTMLElement} list
 * @param {HTMLElement} row
 */
function scrollWithin(list, row) {
  const [outer, inner] = [list.getBoundingClientRect(), row.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom) list.scrollTop += inner.top - outer.top;
}
