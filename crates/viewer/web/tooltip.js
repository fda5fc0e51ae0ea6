// The page's one tooltip.

import { fill, html } from "./dom.js";

const TOOLTIP_MARGIN = 8;
const tooltip = html("div", { id: "tooltip", role: "tooltip", hidden: true });
/** @type {Element | undefined} */
let described;

export function hideTooltip() {
  tooltip.hidden = true;
  described?.removeAttribute("aria-describedby");
}

/**
 * @param {Element} anchor
 * @param {Child} content
 * @param {number} pointerY picks the line, where the anchor wraps
 */
export function showTooltip(anchor, content, pointerY = 0) {
  hideTooltip();
  const lines = [...anchor.getClientRects()];
  const line = lines.find(({ bottom }) => pointerY <= bottom) ?? anchor.getBoundingClientRect();
  described = anchor;
  anchor.setAttribute("aria-describedby", tooltip.id);
  fill(tooltip, content);
  tooltip.hidden = false;
  document.body.append(tooltip);
  const rightmost = document.documentElement.clientWidth - tooltip.offsetWidth - TOOLTIP_MARGIN;
  const left = Math.max(TOOLTIP_MARGIN, Math.min(line.left, rightmost));
  const [above, below] = [line.top - tooltip.offsetHeight - 6, line.bottom + 12];
  const top = below + tooltip.offsetHeight > innerHeight && above >= 0 ? above : below;
  tooltip.style.left = `${scrollX + left}px`;
  tooltip.style.top = `${scrollY + top}px`;
}

document.addEventListener("keydown", ({ key }) => key === "Escape" && hideTooltip());
