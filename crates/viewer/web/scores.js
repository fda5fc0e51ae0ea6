// The figures of `focalis eval`.

import { dataTable, html } from "./dom.js";
import { panel, tile } from "./page.js";
import { barPlot } from "./plots.js";
import { dotted, grouped, spaced } from "./wording.js";

/** Longer gaps count with this length, as in the engine's `Subsets::LONGEST_GAP`. */
const LONGEST_GAP = 6;
const MEASURES = ["mentions", "discontinuous", "overlap", "linked", "focus", "background"];

/** @param {[name: string, tally: Tally]} row */
function isScored([, { gold, predicted }]) {
  return gold + predicted > 0;
}

/**
 * @param {string} title
 * @param {[name: string, tally: Tally][]} tallies
 * @param {Child} [note]
 */
function tallyPanel(title, tallies, note) {
  const rows = tallies.map(([name, { precision, recall, f1, gold, predicted }]) => {
    const rates = [precision, recall, f1].map((rate) => rate.toFixed(2));
    return [name, ...rates, grouped(gold), grouped(predicted)];
  });
  const columns = ["", "Precision", "Recall", "F1", "Gold", "Predicted"];
  return rows.length > 0 && panel(title, dataTable(columns, rows), note);
}

/** @param {Scores} scores */
function gapPanel({ gaps }) {
  const rows = Object.entries(gaps).filter(([, { gold }]) => gold > 0);
  const groups = rows.map(([words, { gold }]) => {
    return [Number(words) === LONGEST_GAP ? `${words} or more` : words, `n = ${grouped(gold)}`];
  });
  const f1 = { name: "F1", colour: "var(--blue)", values: rows.map(([, { f1 }]) => f1) };
  const title = "F1 by gap length";
  return rows.length > 0 && panel(title, barPlot(title, "words in the gaps", groups, [f1]));
}

/** @param {Scores} scores */
function boundaryPanel({ boundaries }) {
  const edges = Object.keys(boundaries.all).filter((edge) => boundaries.all[edge].total > 0);
  const series = Object.entries({ all: "var(--blue)", discontinuous: "var(--orange)" })
    .map(([name, colour]) => {
      const counts = edges.map((edge) => boundaries[name][edge]);
      const values = counts.map(({ total, error_rate }) => (total > 0 ? error_rate : undefined));
      return { name: `${name} mentions`, colour, values };
    })
    .filter(({ values }) => values.some((value) => value !== undefined));
  const title = "Boundary errors, % of gold’s edges missed";
  const groups = edges.map((edge) => edge.split("_"));
  return edges.length > 0 && panel(title, barPlot(title, "", groups, series));
}

/** @param {Scores} scores */
function baselinePanel({ baselines = {}, calibration_error: error }) {
  /** @type {[string, Tally][]} */
  const rows = [];
  for (const [rule, classes] of Object.entries(baselines)) {
    for (const [name, tally] of Object.entries(classes)) rows.push([`${rule}: ${name}`, tally]);
  }
  const note = error !== undefined && `Calibration error of the focus scores: ${error.toFixed(4)}`;
  return tallyPanel("Baselines for focus", rows, note && html("small", {}, note));
}

/** @param {Scores} scores */
export function scoreView(scores) {
  const measures = Object.entries(scores.details)
    .filter(isScored)
    .sort(([a], [b]) => MEASURES.indexOf(a) - MEASURES.indexOf(b));
  const inGold = measures.filter(([, { gold }]) => gold > 0);
  const tiles = inGold.map(([name, { f1, gold }]) => {
    const bounds = scores.intervals[name]?.map((bound) => bound.toFixed(1));
    const note = dotted(`${grouped(gold)} in gold`, bounds && `95%: ${bounds.join(" to ")}`);
    return tile(`F1, ${name}`, f1.toFixed(2), note);
  });
  /** @type {[string, Tally][]} */
  const subsets = Object.entries(scores.subsets).map(([name, tally]) => [spaced(name), tally]);
  const panels = [
    gapPanel(scores),
    boundaryPanel(scores),
    tallyPanel("Scores", measures),
    tallyPanel("By type", Object.entries(scores.types)),
    tallyPanel(
      "By shape",
      subsets.filter(([, { gold }]) => gold > 0),
    ),
    baselinePanel(scores),
  ];
  return [html("div", { class: "tiles" }, tiles), html("div", { class: "panels" }, panels)];
}
