// Numbers and lists as a reader sees them.

const GROUPED = new Intl.NumberFormat("en");

/** @param {number} number */
export function grouped(number) {
  return GROUPED.format(number);
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * Joins the parts that are there.
 * @param {unknown[]} parts
 */
export function dotted(...parts) {
  return parts.filter(Boolean).join(" · ");
}

/** @param {string} name such as `mention_left` */
export function spaced(name) {
  return name.replaceAll("_", " ");
}
