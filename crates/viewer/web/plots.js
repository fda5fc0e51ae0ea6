// Bar and line plots in SVG.

import { html, svg, swatch } from "./dom.js";

const PLOT = { width: 520, height: 250, left: 48, right: 504, top: 18, bottom: 204 };

/**
 * Round values that enclose a range, about four steps apart.
 * @param {number} low
 * @param {number} high
 * @param {number} finest the smallest step that makes sense
 */
function roundTicks(low, high, finest = 0) {
  const rough = Math.max((high - low || Math.abs(high) || 1) / 5, finest);
  const magnitude = 10 ** Math.floor(Math.log10(rough));
  const step = magnitude * ([1, 2, 5].find((factor) => factor * magnitude >= rough) ?? 10);
  const first = Math.floor(low / step);
  const length = Math.max(2, Math.ceil(high / step) - first + 1);
  return Array.from({ length }, (_, index) => Number(((first + index) * step).toPrecision(10)));
}

/**
 * @param {number[]} ticks
 * @param {number} from where the first lies
 * @param {number} to where the last lies
 */
function scale(ticks, from, to) {
  const [low, high] = [ticks[0], ticks[ticks.length - 1]];
  return (/** @type {number} */ value) => from + ((value - low) / (high - low)) * (to - from);
}

/**
 * @param {number} x
 * @param {number} y
 * @param {string | number} words
 * @param {string} [kind]
 */
function plotText(x, y, words, kind) {
  return svg("text", { x, y, class: kind }, String(words));
}

/**
 * @param {string} name
 * @param {string} across the name of the horizontal axis
 * @param {number[]} ticks of the vertical axis
 * @param {(y: (value: number) => number) => Child} draw
 */
function plotFrame(name, across, ticks, draw) {
  const { width, height, left, right, top, bottom } = PLOT;
  const y = scale(ticks, bottom, top);
  const grid = ticks.map((tick) => [
    svg("line", { x1: left, x2: right, y1: y(tick), y2: y(tick) }),
    plotText(left - 8, y(tick) + 4, tick, "tick"),
  ]);
  const attributes = { class: "plot", viewBox: `0 0 ${width} ${height}`, "aria-label": name };
  return svg("svg", attributes, grid, draw(y), plotText((left + right) / 2, height - 3, across));
}

/**
 * @typedef {{name: string, colour: string, values: (number | undefined)[]}} Series
 * @param {string} name
 * @param {string} across
 * @param {string[][]} groups the lines under each group of bars
 * @param {Series[]} series
 */
export function barPlot(name, across, groups, series) {
  const highest = Math.max(1, ...series.flatMap(({ values }) => values.map((value) => value ?? 0)));
  const slot = (PLOT.right - PLOT.left) / groups.length;
  const width = Math.min(44, (0.76 * slot) / series.length);
  const plot = plotFrame(name, across, roundTicks(0, highest), (y) => {
    return groups.map((lines, group) => {
      const middle = PLOT.left + (group + 0.5) * slot;
      const bars = series.map(({ colour, values }, index) => {
        const value = values[group];
        if (value === undefined) return undefined;
        const x = middle + (index - series.length / 2) * width;
        const box = { x: x + 1, y: y(value), width: width - 2, height: PLOT.bottom - y(value) };
        const figure = plotText(x + width / 2, y(value) - 5, value.toFixed(1), "value");
        return [svg("rect", { ...box, rx: 2, "--colour": colour }), figure];
      });
      return [bars, lines.map((line, row) => plotText(middle, PLOT.bottom + 14 + 13 * row, line))];
    });
  });
  const key = series.map(({ name, colour }) => swatch(name, colour));
  return [plot, series.length > 1 && html("div", { class: "legend" }, key)];
}

/**
 * @param {string} name
 * @param {string} across what the whole numbers along the bottom count
 * @param {Point[]} points
 * @param {{until?: number, marked?: number}} options the axis's end, and the `x` of a point to ring
 */
export function linePlot(name, across, points, { until = 0, marked }) {
  const finite = points.flatMap(([x, y]) => (y === null ? [] : [[x, y]]));
  const lost = points.length - finite.length;
  const note = lost > 0 && html("small", {}, `Not finite, so not drawn: ${lost} of the values.`);
  if (finite.length === 0) return note;
  const values = finite.map(([, y]) => y);
  const last = Math.max(1, until, ...points.map(([x]) => x));
  const x = scale([0, last], PLOT.left, PLOT.right);
  const ticks = roundTicks(Math.min(...values), Math.max(...values));
  const plot = plotFrame(name, across, ticks, (y) => {
    const dot = (/** @type {number[]} */ [at, value]) => {
      const isMarked = at === marked;
      const attributes = {
        cx: x(at),
        cy: y(value),
        r: isMarked ? 5 : 2.5,
        class: isMarked && "kept",
      };
      return svg("circle", attributes, svg("title", {}, `${across} ${at}: ${value}`));
    };
    return [
      roundTicks(0, last, 1).map(
        (tick) => tick <= last && plotText(x(tick), PLOT.bottom + 18, tick),
      ),
      svg("polyline", { points: finite.map(([at, value]) => `${x(at)},${y(value)}`).join(" ") }),
      finite.filter(([at]) => finite.length <= 40 || at === marked).map(dot),
    ];
  });
  return [plot, note];
}
