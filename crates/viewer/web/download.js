// Saves the results in a chosen format.

import { button, html } from "./dom.js";

/** @typedef {{to: string, title: string, ending: string, isTable?: boolean}} Format */

/** @type {Format[]} */
const FORMATS = [
  { to: "jsonl", title: "JSON Lines", ending: "jsonl" },
  { to: "json", title: "JSON", ending: "json" },
  { to: "csv", title: "CSV", ending: "csv", isTable: true },
  { to: "tsv", title: "TSV", ending: "tsv", isTable: true },
  { to: "parquet", title: "Parquet", ending: "parquet" },
  { to: "bioc-xml", title: "BioC XML", ending: "bioc.xml" },
  { to: "bioc-json", title: "BioC JSON", ending: "bioc.json" },
  { to: "pubtator", title: "PubTator", ending: "pubtator" },
  { to: "conll", title: "CoNLL", ending: "conll" },
  { to: "html", title: "HTML report", ending: "html" },
];
const TABLES = ["entities", "mentions", "concepts"];
/** Time for the browser to begin saving, of which it gives no sign. */
const LINK_LIFE_MS = 60_000;

/**
 * @param {Blob} content
 * @param {string} name
 */
export function saveFile(content, name) {
  const href = URL.createObjectURL(content);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), LINK_LIFE_MS);
}

/** @param {(options: Record<string, string>, ending: string) => void} download */
export function downloadForm(download) {
  const titles = FORMATS.map(({ title }) => html("option", {}, title));
  const format = html("select", { "aria-label": "Format" }, titles);
  const tables = TABLES.map((name) => html("option", {}, name));
  const table = html("select", { "aria-label": "Table", hidden: true }, tables);
  format.addEventListener("change", () => {
    table.hidden = !FORMATS[format.selectedIndex].isTable;
  });
  const save = button("Download", () => {
    const { to, ending, isTable } = FORMATS[format.selectedIndex];
    if (isTable) download({ to, table: table.value }, `${table.value}.${ending}`);
    else download({ to }, ending);
  });
  return html("fieldset", { class: "toolbar download", hidden: true }, format, table, save);
}
