// Which colour a type has.

import { html, swatch } from "./dom.js";
import { labelSwitch } from "./text.js";

/** Okabe and Ito's colours, which base.css defines. */
const HUES = ["vermilion", "blue", "green", "purple", "orange", "sky", "yellow", "grey"];
/** The built-in types look the same in every report. */
const USUAL_HUES = new Map([
  ["Disease", "vermilion"],
  ["Chemical", "blue"],
  ["Organism", "green"],
  ["Gene", "purple"],
  ["Variant", "orange"],
  ["CellLine", "sky"],
]);

/**
 * @param {Doc[]} documents
 * @returns {Palette}
 */
export function choosePalette(documents) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const { mentions, entities } of documents) {
    for (const { type } of [...mentions, ...entities])
      counts.set(type, (counts.get(type) ?? 0) + 1);
  }
  const types = [...counts].sort((a, b) => b[1] - a[1]).map(([type]) => type);
  const taken = types.map((type) => USUAL_HUES.get(type));
  const spare = HUES.filter((hue) => !taken.includes(hue));
  let others = 0;
  const hues = taken.map((hue) => hue ?? spare[others++ % spare.length]);
  return new Map(types.map((type, index) => [type, `var(--${hues[index]})`]));
}

/** @param {Palette} palette */
export function legend(palette) {
  const swatches = [...palette].map(([type, colour]) => swatch(type, colour));
  const coloursRepeat = palette.size > HUES.length;
  return html("div", { class: "legend" }, swatches, palette.size > 0 && labelSwitch(coloursRepeat));
}
