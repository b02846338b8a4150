// The JSON in the page. `contents.rs` and the files beside it say what the fields mean.

type RowId = number;
type ValueId = number;
/** Text, a detail, or a word that stands for a value. */
type Piece = string | [detail: string] | [word: string, value: ValueId];
type Alignment = [side: "=" | "<" | ">", rows: number][];
type Part = "passes" | "levels" | "mem2reg" | "graphs" | "registers";
type Note = [line: number, subject: string, text: string];

interface Contents {
  name: string;
  options: string;
  replaced: string[];
  parts: Part[];
  isIr: boolean;
  rows: [line: number, pieces: Piece[], otherLine?: number][];
  values: Value[];
  source: RowId[];
  files: [name: string, firstLine: number][];
  stages: Stage[];
  assembly: RowId[];
  assemblyLines: number[];
  levels: Level[];
  phases: [name: string, purpose: string][];
  functions: FunctionData[];
  loops: [introduction: string, stories: LoopStory[]] | null;
  run: Execution | null;
}

interface LoopStory {
  function: string;
  line: number;
  isShared: boolean;
  verdict: string;
  details: string[];
  uniform: string[];
  varying: string[];
}

interface Value {
  title: string;
  variable: ValueId | null;
  place: [line: number, startByte: number, endByte: number] | null;
  phi?: [function: string, name: string];
  name?: string;
  stays?: string;
}

interface Stage {
  name: string;
  summary: string;
  isIr: boolean;
  listing: RowId[] | null;
  alignment: Alignment | null;
  reasons: Note[];
  changes: Note[];
  losses: number[];
}

interface Level {
  name: string;
  listings: [ir: RowId[], assembly: RowId[]];
  alignments: [ir: Alignment, assembly: Alignment][];
  measures: { key: string; group: string; label: string; value: number }[];
}

interface FunctionData {
  name: string;
  line: number;
  graph: Graph | null;
  mem2reg: [Graph, Step[]] | null;
  chart: Chart | null;
  allocation: Allocation | null;
}

interface Allocation {
  webs: Web[];
  phis: { name: string; outcome: string; inputs: string[] }[];
  edges: { title: string; copies: [instruction: string, reason: string][] }[];
}

interface Web {
  name: string;
  line: number;
  registers: string[];
  reasons: string[];
  neighbours: number[];
  degree: number;
  values: ValueId[];
  phis: number[];
}

interface Graph {
  blocks: Block[];
  cfg: Layout;
  tree: Layout;
}

interface Block {
  label: string;
  lines: [first: number, last: number] | null;
  insts: [id: number, row: RowId][];
  dominator: number | null;
  header: number | null;
  depth: number;
}

interface Layout {
  size: [width: number, height: number];
  nodes: Rectangle[];
  edges: { from: number; to: number; isBack: boolean; label: string; points: number[][] }[];
  loops: [header: number, frame: Rectangle][];
}

type Rectangle = { x: number; y: number; width: number; height: number };

interface Step {
  phase: number;
  block: number | null;
  related: number[];
  inst: number | null;
  subject: string;
  note: string;
  changes: Change[];
}

type Change =
  | { kind: "delete"; inst: number }
  | { kind: "replace"; name: string; value: string }
  | { kind: "phi"; block: number; inst: number; variable: string; text: string }
  | { kind: "set" | "push"; table: string; key: string; value: string }
  | { kind: "pop"; table: string; key: string }
  | { kind: "clear"; table: string }
  | { kind: "enter" | "leave"; block: number };

interface Chart {
  rows: RowId[];
  wanted: number[];
  used: number[];
  limit: number;
  slots: Lane[];
  peaks: { summary: string; instruction: string; live: string[] }[];
  spills: Spill[];
}

interface Spill {
  value: string;
  outcome: string;
  reasons: string[];
}

type AccessKind = "store" | "load" | "lastUse";

interface Lane {
  title: string;
  isSpill: boolean;
  spill: number | null;
  segments: [start: number, end: number][];
  accesses: [entry: number, kind: AccessKind, verdict: string][];
}

interface Execution {
  output: string;
  outputIsCut: boolean;
  standardError: string;
  status: number | null;
  fault: string | null;
  waitsForInput: boolean;
  objection: string | null;
  stats: Record<string, number> | null;
  assemblyCounts: (number | null)[];
  lineCounts: ([runs: number, sum: number, inLibrary: number] | null)[];
  lineLanes: (number | null)[];
  cacheBytes: number;
  cache: [policy: string, counts: { write_backs: number; peak_dirty_bytes: number }][];
}
