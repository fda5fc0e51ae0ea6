// Cuts a text into paragraphs and stacks its mentions. It knows nothing of the DOM.

/**
 * @param {Mention} mention
 * @returns {Span} from its first fragment to its last
 */
export function extent({ spans }) {
  return [spans[0][0], spans[spans.length - 1][1]];
}

/**
 * Gives each mention the lowest lane that is free along its whole extent. Short ones choose first,
 * so a mention lies under those that it contains.
 * @param {Span[]} extents
 */
export function assignLanes(extents) {
  const end = extents.reduce((last, [, end]) => Math.max(last, end), 0);
  const length = (/** @type {number} */ index) => extents[index][1] - extents[index][0];
  /** @type {Uint8Array[]} */
  const occupied = [];
  const lanes = extents.map(() => 0);
  for (const index of [...extents.keys()].sort((a, b) => length(a) - length(b))) {
    let lane = occupied.findIndex((taken) => !taken.subarray(...extents[index]).includes(1));
    if (lane < 0) lane = occupied.push(new Uint8Array(end)) - 1;
    occupied[lane].fill(1, ...extents[index]);
    lanes[index] = lane;
  }
  return lanes;
}

/**
 * @typedef {object} Run a stretch in which no fragment starts or ends
 * @property {Span} span
 * @property {number[]} mentions those whose extent covers it
 *
 * @typedef {object} Paragraph
 * @property {Run[]} runs
 * @property {string | undefined} kind of its innermost section
 * @property {Section[]} opens the sections that begin with it
 */

/**
 * Where anything starts or ends.
 * @param {Doc} doc
 * @param {string[]} characters
 */
function findCuts({ mentions, sections = [], discourse = [] }, characters) {
  const cuts = new Set([0, characters.length, ...discourse.map(({ start }) => start)]);
  for (const [start, end] of mentions.flatMap(({ spans }) => spans)) cuts.add(start).add(end);
  for (const { start, end } of sections) cuts.add(start).add(end);
  for (const [at, character] of characters.entries()) {
    if (character === "\n") cuts.add(at).add(at + 1);
  }
  return [...cuts].sort((a, b) => a - b);
}

/**
 * One paragraph for each line of each section, and of the text outside them, unless it is blank.
 * @param {Doc} doc
 * @param {string[]} characters
 * @param {Span[]} extents of its mentions, which are sorted
 */
export function cutParagraphs(doc, characters, extents) {
  const { sections = [] } = doc;
  const edges = new Set(sections.flatMap(({ start, end }) => [start, end]));
  const cuts = findCuts(doc, characters);
  /** @type {Paragraph[]} */
  const paragraphs = [];
  /** @type {Run[]} */
  let runs = [];
  /** @type {number[]} */
  let covering = [];
  let [nextMention, nextSection] = [0, 0];

  const closeParagraph = (/** @type {number} */ end) => {
    const start = runs[0]?.span[0] ?? end;
    if (characters.slice(start, end).join("").trim()) {
      const opens = [];
      while (sections[nextSection]?.start <= start) opens.push(sections[nextSection++]);
      const innermost = sections.findLast(
        (section) => section.start <= start && start < section.end,
      );
      paragraphs.push({ runs, kind: innermost?.kind, opens });
    }
    runs = [];
  };

  for (const [index, start] of cuts.slice(0, -1).entries()) {
    const isBreak = characters[start] === "\n";
    if (isBreak || edges.has(start)) closeParagraph(start);
    while (extents[nextMention]?.[0] <= start) covering.push(nextMention++);
    covering = covering.filter((mention) => start < extents[mention][1]);
    if (!isBreak) runs.push({ span: [start, cuts[index + 1]], mentions: [...covering] });
  }
  closeParagraph(characters.length);
  return paragraphs;
}
