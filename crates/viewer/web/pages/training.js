import { dataTable, html } from "../dom.js";
import { masthead, panel, readItems, showPage, tile } from "../page.js";
import { linePlot } from "../plots.js";
import { counted, grouped, spaced } from "../wording.js";

/**
 * Percentages get two decimals, and small figures such as a log loss four.
 * @param {number | null | undefined} score
 */
function scoreText(score) {
  if (typeof score !== "number") return "–";
  return score.toFixed(score !== 0 && Math.abs(score) < 1 ? 4 : 2);
}

/**
 * @param {Epoch} epoch
 * @param {string} name
 */
function scoreIn({ scores }, name) {
  return scores.find(([other]) => other === name)?.[1];
}

/**
 * @param {Training} training
 * @param {Epoch | undefined} kept
 */
function trainingTiles({ steps, epochs }, kept) {
  const done = epochs.at(-1)?.step ?? 0;
  const planned = `of ${grouped(steps)} planned, in ${counted(epochs.length, "epoch")}`;
  const note = steps > 0 ? `of the kept model, from epoch ${kept?.epoch}` : "of the kept model";
  const scores = kept?.scores.map(([name, score]) => {
    return tile(`Dev ${spaced(name)}`, scoreText(score), note);
  });
  return html(
    "div",
    { class: "tiles" },
    scores,
    steps > 0 && tile("Steps", grouped(done), planned),
  );
}

/**
 * @param {Epoch[]} epochs
 * @param {string[]} names
 * @param {Epoch | undefined} kept
 */
function epochTable(epochs, names, kept) {
  const rows = epochs.map((epoch) => [
    epoch === kept ? html("strong", {}, `${epoch.epoch}, kept`) : String(epoch.epoch),
    grouped(epoch.step),
    ...names.map((name) => scoreText(scoreIn(epoch, name))),
  ]);
  return panel("Epochs", dataTable(["Epoch", "Step", ...names.map(spaced)], rows));
}

function showTraining() {
  const [training] = /** @type {[Training]} */ (readItems());
  const { steps, losses, epochs } = training;
  const kept = epochs.findLast(({ best }) => best);
  const names = [...new Set(epochs.flatMap(({ scores }) => scores.map(([name]) => name)))];
  // Each score has a plot of its own, as their scales differ.
  const curves = names.map((name) => {
    /** @type {Point[]} */
    const points = epochs.map((epoch) => [epoch.epoch, scoreIn(epoch, name) ?? null]);
    const title = `Dev ${spaced(name)}`;
    return panel(title, linePlot(title, "epoch", points, { marked: kept?.epoch }));
  });
  const loss = "Training loss";
  const panels = [
    losses.length > 0 && panel(loss, linePlot(loss, "step", losses, { until: steps })),
    epochs.length > 1 && [curves, epochTable(epochs, names, kept)],
  ];
  showPage(
    masthead("Training"),
    trainingTiles(training, kept),
    html("div", { class: "panels" }, panels),
  );
}

showTraining();
