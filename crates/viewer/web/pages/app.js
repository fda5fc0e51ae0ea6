import { Activity } from "../activity.js";
import { makeBatches } from "../batches.js";
import { Client, megabytes, parseRecords } from "../client.js";
import { corpusView } from "../corpus.js";
import { fill, html } from "../dom.js";
import { downloadForm, saveFile } from "../download.js";
import { masthead, readItems, showPage } from "../page.js";
import { sourceForm } from "../source.js";
import { counted, grouped } from "../wording.js";

const [serverLimits] = /** @type {[Limits]} */ (readItems());
const activity = new Activity();
const client = new Client(serverLimits, activity);
const viewer = html("div");
const source = sourceForm(megabytes(serverLimits.file_limit), annotateText, annotateFiles);
const downloads = downloadForm(downloadResults);
/** @type {{stem: string, records: DocOrDeletion[]}} */
let annotated = { stem: "", records: [] };

/** @param {(signal: AbortSignal) => Promise<void>} task */
function startTask(task) {
  activity.run([source, downloads], task);
}

/** @param {string} text */
function annotateText(text) {
  const record = { id: "text", text, mentions: [], entities: [] };
  startTask((signal) => {
    clearResults();
    return annotateRecords([record], "text", signal);
  });
}

/** @param {File[]} files */
function annotateFiles(files) {
  if (files.length === 0) return;
  startTask(async (signal) => {
    clearResults();
    const contents = [];
    for (const file of files) {
      activity.tell(`Reading ${file.name}…`);
      const json = await client.convert(file, { name: file.name, to: "json" }, signal);
      contents.push(await parseRecords(json));
    }
    const stem = (files.length === 1 && files[0].name.split(".")[0]) || "documents";
    await annotateRecords(contents.flat(), stem, signal);
  });
}

/**
 * Shows what was done even after a failure or Cancel.
 * @param {DocOrDeletion[]} records
 * @param {string} stem
 * @param {AbortSignal} signal
 */
async function annotateRecords(records, stem, signal) {
  const { batches, tooLong } = makeBatches(records, serverLimits.request_limit);
  if (tooLong.length > 0) {
    const limit = megabytes(serverLimits.request_limit);
    activity.warn(`Left out, as longer than the server's limit of ${limit}: ${tooLong.join(", ")}`);
  }
  const total = records.length - tooLong.length;
  /** @type {DocOrDeletion[]} */
  const done = [];
  try {
    for (const batch of batches) {
      const share = done.length > 0 ? done.length / total : undefined;
      activity.tell(`Annotated ${grouped(done.length)} of ${counted(total, "document")}…`, share);
      done.push(...(await client.annotate(batch, signal)));
    }
  } finally {
    if (done.length < total) {
      activity.warn(`Stopped after ${grouped(done.length)} of ${counted(total, "document")}.`);
    }
    if (done.length > 0 || records.length === 0) showResults(done, stem);
  }
}

function clearResults() {
  activity.clear();
  viewer.replaceChildren();
  downloads.hidden = true;
}

/**
 * @param {DocOrDeletion[]} records
 * @param {string} stem
 */
function showResults(records, stem) {
  annotated = { stem, records };
  const items = records.flatMap((record) => ("deleted" in record ? [] : [{ document: record }]));
  const deletions = records.length - items.length;
  if (deletions > 0) activity.warn(`Not shown, having no text: ${counted(deletions, "deletion")}.`);
  downloads.hidden = records.length === 0;
  fill(viewer, corpusView(items));
}

/**
 * @param {Record<string, string>} options
 * @param {string} ending
 */
function downloadResults(options, ending) {
  startTask(async (signal) => {
    const name = `${annotated.stem}.focalis.${ending}`;
    activity.tell(`Writing ${name}…`);
    const json = new Blob([JSON.stringify(annotated.records)]);
    saveFile(await client.convert(json, { name, from: "json", ...options }, signal), name);
  });
}

const subject = "What a biomedical text mentions, and what it is about";
showPage(masthead(subject), source, activity.element, downloads, viewer);
