// Gold beside predicted, document by document.

import { checkbox, html, searchBox, swatch } from "./dom.js";
import { matcher, pagedList } from "./pager.js";
import { labelSwitch, MarkedText } from "./text.js";
import { dotted, grouped } from "./wording.js";

const VERDICT_COLOURS = { right: "var(--blue)", missed: "var(--orange)", wrong: "var(--purple)" };

/** @typedef {keyof typeof VERDICT_COLOURS} Verdict */

/**
 * @param {Doc} doc
 * @param {Doc} other
 * @param {Verdict} fault what a mention is when the other lacks it
 * @returns {Verdict[]}
 */
function judge(doc, other, fault) {
  const identity = (/** @type {Mention} */ { type, spans }) => `${spans} ${type}`;
  const theirs = new Set(other.mentions.map(identity));
  return doc.mentions.map((mention) => (theirs.has(identity(mention)) ? "right" : fault));
}

/** @param {Pair} pair */
function compare({ gold, predicted }) {
  const [ofGold, ofPredicted] = [judge(gold, predicted, "missed"), judge(predicted, gold, "wrong")];
  const missed = ofGold.filter((verdict) => verdict !== "right").length;
  const wrong = ofPredicted.filter((verdict) => verdict !== "right").length;
  return { gold, predicted, ofGold, ofPredicted, right: ofGold.length - missed, missed, wrong };
}

/**
 * @param {string} title
 * @param {Doc} doc
 * @param {Verdict[]} verdicts
 */
function side(title, doc, verdicts) {
  const looks = verdicts.map((verdict) => ({ colour: VERDICT_COLOURS[verdict], verdict }));
  const text = new MarkedText(doc, looks);
  return html("section", { "aria-label": title }, html("h3", {}, title), text.element);
}

/** @param {ReturnType<typeof compare>} comparison */
function comparisonCard({ gold, predicted, ofGold, ofPredicted, right, missed, wrong }) {
  const counts = Object.entries({ right, missed, wrong }).map(
    ([name, n]) => `${grouped(n)} ${name}`,
  );
  // With the same sections, the two sides' lines are level.
  const levelled = { ...predicted, sections: gold.sections };
  const sides = [side("Gold", gold, ofGold), side("Predicted", levelled, ofPredicted)];
  return html(
    "article",
    { class: "card" },
    html("header", {}, html("h2", {}, gold.id), html("small", {}, dotted(...counts))),
    html("div", { class: "sides" }, sides),
  );
}

/** @param {Pair[]} pairs */
export function comparisonView(pairs) {
  const comparisons = pairs.map(compare);
  const list = pagedList(comparisonCard);
  let matches = matcher("");
  let needsErrors = false;
  const update = () => {
    const faulty = comparisons.filter(({ missed, wrong }) => !needsErrors || missed + wrong > 0);
    list.show(faulty.filter(({ gold }) => matches(gold)));
  };
  const search = searchBox("Search the documents", (query) => {
    matches = matcher(query);
    update();
  });
  const errors = checkbox("Only with errors", needsErrors, (isChecked) => {
    needsErrors = isChecked;
    update();
  });
  const key = Object.entries(VERDICT_COLOURS).map(([verdict, colour]) => swatch(verdict, colour));
  const tools = [
    search,
    errors,
    list.status,
    html("div", { class: "legend" }, key, labelSwitch(false)),
  ];
  update();
  return [html("div", { class: "toolbar" }, tools), list.element];
}
