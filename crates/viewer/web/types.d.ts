// What the pages read. docs/documents.md describes the documents, docs/scoring.md the scores.

/** Code points, with the end excluded. */
type Span = [start: number, end: number];

interface Section {
  kind: string;
  heading?: string;
  start: number;
  end: number;
}

interface Mention {
  type: string;
  spans: Span[];
  text: string;
  score?: number;
  concept?: string;
  concepts?: string[];
  long_form?: string;
}

interface Entity {
  concept?: string;
  name: string;
  type: string;
  mentions: number[];
  focus?: boolean;
  score?: number;
  focus_reason?: { sections: Record<string, number>; sentence: string };
}

type Target = { probability: number } & (
  | { to: "next" }
  | { to: "end"; type: string }
  | { to: "word"; span: Span; text: string }
);

interface Frame {
  spans: Span[];
  text: string;
  targets: Target[];
}

interface Doc {
  id: string;
  text: string;
  sections?: Section[];
  mentions: Mention[];
  entities: Entity[];
  frames?: Frame[];
  discourse?: { label: string; start: number }[];
  meta?: Record<string, unknown>;
}

type DocOrDeletion = Doc | { id: string; deleted: true };

interface ReportItem {
  document: Doc;
  sentences?: Span[];
}

interface Limits {
  request_limit: number;
  file_limit: number;
}

interface Tally {
  precision: number;
  recall: number;
  f1: number;
  gold: number;
  predicted: number;
}

interface Scores {
  details: Record<string, Tally>;
  types: Record<string, Tally>;
  intervals: Record<string, [low: number, high: number] | undefined>;
  subsets: Record<string, Tally>;
  gaps: Record<string, Tally>;
  boundaries: Record<string, Record<string, { error_rate: number; total: number }>>;
  baselines?: Record<string, Record<string, Tally>>;
  calibration_error?: number;
}

interface Pair {
  gold: Doc;
  predicted: Doc;
}

/** A figure that was not finite is `null`. */
type Point = [x: number, y: number | null];

interface Epoch {
  epoch: number;
  step: number;
  scores: [name: string, value: number | null][];
  best: boolean;
}

interface Training {
  steps: number;
  losses: Point[];
  epochs: Epoch[];
}

/** The CSS colour of each type, the most frequent first. */
type Palette = Map<string, string>;

/** How a mention is drawn, and what is said of it beside its type. */
interface Look {
  colour: string;
  names?: string[];
  verdict?: string;
}

type Child = Node | string | false | undefined | Child[];

type Attributes = Record<string, string | number | boolean | undefined | EventListener>;

// Newer than TypeScript's own declarations, and than some browsers.
interface JSON {
  rawJSON?(source: string): unknown;
}
