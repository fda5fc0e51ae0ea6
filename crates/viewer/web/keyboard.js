// Makes a long run of controls one stop for Tab.

/**
 * The arrow keys, Home and End move among the items.
 * @param {HTMLElement} container
 * @param {HTMLElement[]} items
 */
export function rove(container, items) {
  let current = 0;
  for (const [index, item] of items.entries()) item.tabIndex = index === current ? 0 : -1;
  container.addEventListener("focusin", ({ target }) => {
    const index = items.indexOf(/** @type {HTMLElement} */ (target));
    if (index < 0) return;
    items[current].tabIndex = -1;
    current = index;
    items[current].tabIndex = 0;
  });
  container.addEventListener("keydown", (event) => {
    const isModified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
    if (isModified || event.target !== items[current]) return;
    const next = {
      ArrowLeft: current - 1,
      ArrowUp: current - 1,
      ArrowRight: current + 1,
      ArrowDown: current + 1,
      Home: 0,
      End: items.length - 1,
    }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    items[next]?.focus();
  });
}
