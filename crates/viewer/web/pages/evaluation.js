import { comparisonView } from "../comparison.js";
import { masthead, readItems, showPage } from "../page.js";
import { scoreView } from "../scores.js";

/** @typedef {{gold: string, predicted: string, report: Scores}} Summary */

function showEvaluation() {
  const [{ gold, predicted, report }, ...pairs] = /** @type {[Summary, ...Pair[]]} */ (readItems());
  showPage(masthead(`${predicted} against ${gold}`), scoreView(report), comparisonView(pairs));
}

showEvaluation();
