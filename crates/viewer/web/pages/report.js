import { corpusView } from "../corpus.js";
import { masthead, readItems, showPage, themeButton } from "../page.js";

function showReport() {
  const items = /** @type {ReportItem[]} */ (readItems());
  const isLone = items.length === 1;
  document.body.classList.toggle("lone", isLone);
  if (isLone) showPage(corpusView(items, themeButton()));
  else showPage(masthead("What the documents mention, and what they are about"), corpusView(items));
}

showReport();
