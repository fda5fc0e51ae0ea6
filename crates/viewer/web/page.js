// What all pages have: their data, a masthead and a theme.

import { button, html } from "./dom.js";

/** @returns {unknown[]} what `write_item` wrote */
export function readItems() {
  const scripts = document.querySelectorAll('script[type="application/json"]');
  return Array.from(scripts, (script) => JSON.parse(script.textContent ?? ""));
}

export function themeButton() {
  const { style } = document.documentElement;
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  const toggle = () => {
    const isDark = style.colorScheme ? style.colorScheme === "dark" : prefersDark.matches;
    style.colorScheme = isDark ? "light" : "dark";
  };
  const name = "Switch between light and dark";
  return button("", toggle, { class: "theme", "aria-label": name, title: name });
}

/** @param {string} subject */
export function masthead(subject) {
  const names = [html("h1", {}, "Focalis"), html("p", {}, subject)];
  return html("header", { class: "masthead" }, names, themeButton());
}

/** @param {Child[]} children */
export function showPage(...children) {
  document.body.prepend(html("main", {}, children));
}

/**
 * @param {string} title
 * @param {Child[]} children
 */
export function panel(title, ...children) {
  return html("section", { class: "card panel" }, html("h2", {}, title), children);
}

/**
 * A headline figure.
 * @param {string} name
 * @param {string} figure
 * @param {string} note
 */
export function tile(name, figure, note) {
  const parts = [html("h2", {}, name), html("strong", {}, figure), html("small", {}, note)];
  return html("section", { class: "card tile" }, parts);
}
