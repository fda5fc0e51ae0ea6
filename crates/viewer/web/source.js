// Where a text is pasted or a file is dropped.

import { button, html } from "./dom.js";

/** An invented abstract. */
const EXAMPLE = [
  "Amifostine protects rats from cisplatin nephrotoxicity.",
  "Cisplatin is given for breast and ovarian cancer, but nephrotoxicity limits its dose. " +
    "Rats received cisplatin under isoflurane anaesthesia, with or without amifostine. " +
    "Without amifostine, six rats developed renal and hepatic failure. With it, none did. " +
    "Amifostine prevents the nephrotoxicity of cisplatin in rats.",
].join("\n");

/**
 * @param {HTMLElement} zone lights up while files are over the page
 * @param {(files: File[]) => void} open
 */
function acceptDrops(zone, open) {
  for (const kind of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    document.addEventListener(kind, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      zone.classList.toggle("dropping", kind === "dragover");
      if (kind === "drop") open([...event.dataTransfer.files]);
    });
  }
}

/**
 * @param {string} limit the largest file, in words
 * @param {(text: string) => void} paste
 * @param {(files: File[]) => void} open
 */
export function sourceForm(limit, paste, open) {
  const placeholder = "Paste an abstract or any biomedical text, or drop files here";
  const text = html("textarea", { "aria-label": "Text", placeholder, rows: 5, required: true });
  const submit = () => text.reportValidity() && paste(text.value);
  text.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
    if (key === "Enter" && (ctrlKey || metaKey)) submit();
  });
  const picker = html("input", { type: "file", multiple: true, hidden: true });
  picker.addEventListener("change", () => {
    open([...(picker.files ?? [])]);
    // Otherwise the same file could not be chosen again.
    picker.value = "";
  });
  const tools = [
    button("Annotate", submit, { class: "primary" }),
    button("Try an example", () => {
      text.value = EXAMPLE;
      submit();
    }),
    button("Choose files", () => picker.click()),
    html("small", {}, `PubMed, JATS, BioC, RIS, CSV, JSON, text and more, up to ${limit} each`),
  ];
  const form = html("fieldset", { class: "card source" }, text, picker);
  form.append(html("div", { class: "toolbar" }, tools));
  acceptDrops(form, open);
  return form;
}
