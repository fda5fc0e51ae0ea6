// Builds elements. Strings only ever become text nodes, so a document cannot inject markup.

/**
 * @param {ParentNode} parent
 * @param {Child} child
 */
function appendChild(parent, child) {
  if (Array.isArray(child)) for (const each of child) appendChild(parent, each);
  else if (child) parent.append(child);
}

/**
 * @template {HTMLElement | SVGElement} Built
 * @param {Built} element
 * @param {Attributes} attributes also `onevent` listeners and `--custom` properties
 * @param {Child} children
 */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === false) continue;
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else element.setAttribute(name, value === true ? "" : String(value));
  }
  appendChild(element, children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return build(document.createElement(tag), attributes, children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * Replaces what an element holds.
 * @param {ParentNode} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren();
  appendChild(parent, children);
}

/**
 * @param {string} label
 * @param {() => void} onclick
 * @param {Attributes} attributes
 */
export function button(label, onclick, attributes = {}) {
  return html("button", { type: "button", onclick, ...attributes }, label);
}

/**
 * @param {string} label
 * @param {boolean} checked
 * @param {(isChecked: boolean) => void} change
 */
export function checkbox(label, checked, change) {
  const box = html("input", { type: "checkbox", checked, onchange: () => change(box.checked) });
  return html("label", { class: "check" }, box, label);
}

/**
 * @param {string} label
 * @param {(query: string) => void} search gets the query in lower case
 */
export function searchBox(label, search) {
  const box = html("input", { type: "search", placeholder: label, "aria-label": label });
  box.addEventListener("input", () => search(box.value.trim().toLowerCase()));
  return box;
}

/**
 * A dot and a name, as in a legend.
 * @param {string} name
 * @param {string | undefined} colour
 */
export function swatch(name, colour) {
  return html("span", { class: "swatch", "--colour": colour }, name);
}

/**
 * A table whose rows each begin with their name.
 * @param {string[]} columns
 * @param {Child[][]} rows
 */
export function dataTable(columns, rows) {
  const head = columns.map((column) => html("th", { scope: "col" }, column));
  const body = rows.map(([name, ...cells]) => {
    const data = cells.map((cell) => html("td", {}, cell));
    return html("tr", {}, html("th", { scope: "row" }, name), data);
  });
  const parts = [html("thead", {}, html("tr", {}, head)), html("tbody", {}, body)];
  return html("div", { class: "scrolls" }, html("table", { class: "data" }, parts));
}
