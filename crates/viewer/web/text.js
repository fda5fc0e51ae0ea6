// A document's text with its mentions underlined.

import { checkbox, html, swatch } from "./dom.js";
import { rove } from "./keyboard.js";
import { assignLanes, cutParagraphs, extent } from "./layout.js";
import { hideTooltip, showTooltip } from "./tooltip.js";
import { dotted } from "./wording.js";

/** @param {boolean} isOn */
export function labelSwitch(isOn) {
  const show = (/** @type {boolean} */ isOn) => document.body.classList.toggle("labelled", isOn);
  show(isOn);
  return checkbox("Type labels", isOn, show);
}

/**
 * The style sheet supplies a label's words, so they stay out of a copy of the text.
 * @param {string} kind
 * @param {string} words
 * @param {string} [colour]
 */
function label(kind, words, colour) {
  return html("span", { class: `label ${kind}`, "data-label": words, "--colour": colour });
}

export class MarkedText {
  element = html("div", { class: "text" });
  #mentions;
  #looks;
  #characters;
  #extents;
  #lanes;
  /** @type {HTMLElement[][]} the pieces of each mention's underline, its gaps too */
  #pieces;
  /** @type {Map<unknown, number>} the mention of each piece */
  #owners = new Map();

  /**
   * @param {Doc} doc
   * @param {Look[]} looks one for each mention
   * @param {(mention: number) => void} [choose] hears of a click or Enter on a mention
   */
  constructor(doc, looks, choose) {
    this.#mentions = doc.mentions;
    this.#looks = looks;
    // Offsets count code points, whereas a string's indices count UTF-16 units.
    this.#characters = Array.from(doc.text);
    this.#extents = doc.mentions.map(extent);
    this.#lanes = assignLanes(this.#extents);
    this.#pieces = doc.mentions.map(() => []);
    const roles = new Map(doc.discourse?.map(({ start, label }) => [start, label]));
    for (const paragraph of cutParagraphs(doc, this.#characters, this.#extents)) {
      this.#drawParagraph(paragraph, roles);
    }
    const firstPieces = this.#pieces.flatMap((pieces) => pieces.slice(0, 1));
    rove(this.element, firstPieces);
    this.#explainOn("pointerover", "pointerout");
    this.#explainOn("focusin", "focusout");
    if (choose) this.#reportChoices(choose);
  }

  /**
   * Lights these mentions and dims the others. An empty list restores all.
   * @param {number[]} mentions
   */
  light(mentions) {
    this.#flag("lit", mentions);
    this.element.classList.toggle("dimmed", mentions.length > 0);
  }

  /** Scrolls to the first lit mention, unless one is in sight. */
  reveal() {
    const lit = [...this.element.querySelectorAll(".lit")];
    const boxes = lit.map((piece) => piece.getBoundingClientRect());
    if (boxes.some(({ top, bottom }) => top >= 0 && bottom <= innerHeight)) return;
    lit[0]?.scrollIntoView({ block: "nearest" });
  }

  /**
   * @param {import("./layout.js").Paragraph} paragraph
   * @param {Map<number, string>} roles the discourse label of the sentence at each offset
   */
  #drawParagraph({ runs, kind, opens }, roles) {
    const line = html("p", { class: kind === "title" && "title", dir: "auto" });
    let deepest = 0;
    for (const run of runs) {
      const role = roles.get(run.span[0]);
      if (role) line.append(label("role", role));
      line.append(this.#drawRun(run));
      for (const mention of run.mentions) deepest = Math.max(deepest, this.#lanes[mention]);
    }
    line.style.setProperty("--deepest", String(deepest));
    for (const { heading } of opens) {
      if (heading === line.textContent) line.classList.add("heading");
      else if (heading) this.element.append(html("h3", {}, heading));
    }
    this.element.append(line);
  }

  /**
   * Wraps a run in one element for each mention, the lowest lane innermost.
   * @param {import("./layout.js").Run} run
   */
  #drawRun({ span: [start, end], mentions }) {
    const stack = mentions.toSorted((a, b) => this.#lanes[a] - this.#lanes[b]);
    const ending = stack.filter((mention) => this.#extents[mention][1] === end);
    const words = this.#characters.slice(start, end).join("");
    /** @type {Child} */
    let content = [words, this.#labels(ending)];
    /** @type {HTMLElement | undefined} */
    let piece;
    for (const mention of stack) {
      const { spans } = this.#mentions[mention];
      const isFragment = spans.some(([from, to]) => from <= start && start < to);
      const attributes = {
        class: isFragment ? "fragment" : "gap",
        "data-mention": mention,
        "--lane": this.#lanes[mention],
        "--colour": this.#looks[mention].colour,
      };
      piece = html(isFragment ? "mark" : "span", attributes, content);
      this.#pieces[mention].push(piece);
      this.#owners.set(piece, mention);
      content = piece;
    }
    return piece ?? words;
  }

  /** @param {number[]} mentions that end at one place, where equal labels would only repeat */
  #labels(mentions) {
    const labels = mentions.map((mention) => {
      const { type } = this.#mentions[mention];
      const { colour, verdict } = this.#looks[mention];
      const verdicts = verdict && verdict !== "right" && label("verdict", verdict, colour);
      return /** @type {const} */ ([
        dotted(type, verdict),
        [label("type", type, colour), verdicts],
      ]);
    });
    return [...new Map(labels).values()].map((pair) => [...pair]);
  }

  /**
   * @param {string} flag
   * @param {number[]} mentions the only ones to have it
   */
  #flag(flag, mentions) {
    for (const piece of this.element.querySelectorAll(`.${flag}`)) piece.classList.remove(flag);
    for (const piece of mentions.flatMap((mention) => this.#pieces[mention] ?? [])) {
      piece.classList.add(flag);
    }
  }

  /**
   * The mention of a piece, then those stacked under it that also have its words.
   * @param {EventTarget | null} target
   */
  #mentionsAt(target) {
    const nearest = target instanceof Element ? target.closest("[data-mention]") : null;
    const mentions = [];
    for (let piece = nearest; piece; piece = piece.parentElement) {
      const mention = this.#owners.get(piece);
      if (mention === undefined) break;
      if (piece === nearest || piece.matches(".fragment")) mentions.push(mention);
    }
    return mentions;
  }

  /** @param {number} mention */
  #describe(mention) {
    const { type, spans, score, concept, concepts, long_form } = this.#mentions[mention];
    const { colour, names = [], verdict } = this.#looks[mention];
    const fragments = spans.map((span) => this.#characters.slice(...span).join(""));
    const confidence = score !== undefined && `confidence ${score.toFixed(2)}`;
    return html(
      "div",
      {},
      html("strong", {}, fragments.join(" … ")),
      swatch(dotted(type, confidence, verdict), colour),
      long_form && html("span", {}, `short for ${long_form}`),
      html("span", {}, dotted(...names, concept, ...(concepts ?? [])) || "not linked"),
    );
  }

  /**
   * @param {"pointerover" | "focusin"} enter
   * @param {"pointerout" | "focusout"} leave
   */
  #explainOn(enter, leave) {
    this.element.addEventListener(enter, (event) => {
      const mentions = this.#mentionsAt(event.target);
      if (mentions.length === 0) return;
      this.#flag("pointed", mentions.slice(0, 1));
      const descriptions = mentions.map((mention) => this.#describe(mention));
      const pointerY = event instanceof PointerEvent ? event.clientY : undefined;
      showTooltip(/** @type {Element} */ (event.target), descriptions, pointerY);
    });
    this.element.addEventListener(leave, () => {
      this.#flag("pointed", []);
      hideTooltip();
    });
  }

  /** @param {(mention: number) => void} choose */
  #reportChoices(choose) {
    const report = (/** @type {Event} */ event) => {
      const [mention] = this.#mentionsAt(event.target);
      if (mention === undefined) return;
      event.preventDefault();
      choose(mention);
    };
    this.element.addEventListener("click", report);
    this.element.addEventListener("keydown", (event) => {
      if (event.key === "Enter" || event.key === " ") report(event);
    });
  }
}
