// The pointer's probabilities in one sentence, after Figure 6 of Fei et al. (2021).

import { checkbox, fill, html } from "./dom.js";

/** A frame that moves on with this probability is hidden at first. */
const CERTAIN = 0.99;

/** @param {Target} target */
function columnKey(target) {
  if (target.to === "word") return target.span[0];
  return target.to === "end" ? `end: ${target.type}` : "next";
}

/**
 * The sentence's words by their offsets, then the end marks that occur, then `next`.
 * @param {Frame[]} frames
 * @returns {[key: number | string, name: string][]}
 */
function findColumns(frames) {
  /** @type {Map<number, string>} */
  const words = new Map();
  // The first frame at each word holds that word alone.
  for (const { spans, text } of frames.toReversed()) words.set(spans[0][0], text);
  const ends = frames.flatMap(({ targets }) => targets).filter(({ to }) => to === "end");
  const marks = [...new Set(ends.map(columnKey))].sort().concat("next");
  return [
    ...[...words].sort((a, b) => a[0] - b[0]),
    ...marks.map((mark) => /** @type {[string, string]} */ ([mark, mark])),
  ];
}

/**
 * @param {Frame} frame
 * @param {[key: number | string, name: string][]} columns
 */
function frameRow({ spans, text, targets }, columns) {
  const chances = new Map(targets.map((target) => [columnKey(target), target.probability]));
  const cells = columns.map(([key, name]) => {
    const chance = chances.get(key) ?? 0;
    const isWord = typeof key === "number";
    const flags = [
      !isWord && "mark",
      isWord && spans.some(([start, end]) => start <= key && key < end) && "held",
      key === columnKey(targets[0]) && "taken",
      chance > 0.55 && "hot",
    ];
    const attributes = {
      class: flags.filter(Boolean).join(" "),
      title: chance > 0 && `${text} → ${name}: ${chance}`,
      "--share": chance,
    };
    return html("td", attributes, chance >= 0.005 && String(Math.round(100 * chance)));
  });
  const isWhole = targets[0].to === "end";
  return html("tr", { class: isWhole && "whole" }, html("th", { scope: "row" }, text), cells);
}

/**
 * @param {Frame[]} frames
 * @param {boolean} showsAll
 */
function frameTable(frames, showsAll) {
  const columns = findColumns(frames);
  const shown = frames.filter(({ targets: [taken] }) => {
    return showsAll || taken.to !== "next" || taken.probability < CERTAIN;
  });
  if (shown.length === 0) return html("p", { class: "empty" }, "The pointer passed every word by.");
  const head = columns.map(([key, name]) => {
    const attributes = { scope: "col", class: typeof key === "string" && "mark" };
    return html("th", attributes, html("span", {}, name));
  });
  const rows = shown.map((frame) => frameRow(frame, columns));
  const header = html("thead", {}, html("tr", {}, html("td"), head));
  return html("table", {}, header, html("tbody", {}, rows));
}

/**
 * @param {Frame[]} frames
 * @param {Span[]} sentences
 */
function groupBySentence(frames, sentences) {
  const groups = sentences.map((span) => ({ span, frames: /** @type {Frame[]} */ ([]) }));
  let current = 0;
  for (const frame of frames) {
    while (sentences[current + 1]?.[0] <= frame.spans[0][0]) current++;
    groups[current].frames.push(frame);
  }
  return groups.filter(({ frames }) => frames.length > 0);
}

/**
 * @param {string} text
 * @param {Frame[]} frames
 * @param {Span[]} sentences
 */
export function heatMap(text, frames, sentences) {
  const characters = Array.from(text);
  const groups = groupBySentence(frames, sentences);
  const options = groups.map(({ span }) => html("option", {}, characters.slice(...span).join("")));
  const plot = html("div", { class: "scrolls" });
  let showsAll = false;
  const draw = () => fill(plot, frameTable(groups[picker.selectedIndex].frames, showsAll));
  const picker = html("select", { "aria-label": "Sentence", onchange: draw }, options);
  const gapped = groups.findIndex(({ frames }) => frames.some(({ spans }) => spans.length > 1));
  picker.selectedIndex = Math.max(0, gapped);
  const allFrames = checkbox("All frames", showsAll, (isChecked) => {
    showsAll = isChecked;
    draw();
  });
  return html(
    "details",
    { class: "heat-map", ontoggle: draw },
    html("summary", {}, "Pointer heat map"),
    html("div", { class: "toolbar" }, picker, allFrames),
    plot,
    html(
      "small",
      {},
      "A row is a frame, and dots mark the words of its partial mention. A cell is the " +
        "probability of a target, in percent; the outlined one was taken. Bold rows end a mention.",
    ),
  );
}
