// What is sent to the compiler and back. `src/playground/`, `src/exec/gfx/stepping.rs` and
// `src/views/variables/` say what the fields mean.

interface ProgramFile {
  name: string;
  text: string;
}

interface Program {
  files: ProgramFile[];
  input: string;
  inputEnds: boolean;
  dialect: string;
  level: string;
  lastUse: string;
  maxVgprs: number;
}

interface Titled {
  title: string;
  program: Program;
}

/** A piece of what a run prints. After one that `isCut`, its stream has no more. */
interface Printed {
  text: string;
  isError: boolean;
  isCut: boolean;
}

type NamedOption = "dialect" | "level" | "lastUse";
type Choices = Record<NamedOption, string[]> & { maxVgprs: [least: number, most: number] };

type Goal =
  | { at: number }
  | { after: [steps: number, lines: number[]] }
  | { before: [steps: number, lines: number[]] };
type Task = { show: Part[] } | "run" | { step: Goal } | { stepLines: Goal } | "ir" | "assembly";

interface Reply {
  diagnostics: Problem[];
  contents?: Contents | null;
  moment?: Moment | null;
  scene?: Scene | null;
  text?: string | null;
}

/** Columns count characters, from 1. */
interface Problem {
  severity: "error" | "warning";
  message: string;
  notes: string[];
  code?: string | null;
  file?: string;
  line?: number | null;
  column?: number;
  end_line?: number;
  end_column?: number;
  labels?: { message: string; file: string; line: number }[];
}

type Lanes = (number | null)[];

interface Standstill {
  steps: number;
  line: number;
  status: number | null;
  fault: string | null;
  waitsForInput: boolean;
  isAtLimit: boolean;
  output: string;
}

interface Scene extends Standstill {
  groups: { title: string; entries: Variable[] }[];
}

interface Variable {
  object: number;
  name: string;
  type: string;
  value: (string | [pointer: string, object: number])[];
}

interface Moment extends Standstill {
  exec: number;
  kept: number;
  vcc: number;
  scc: number;
  sgprs: Register<number | null>[];
  vgprs: Register<Lanes>[];
  slots: Slot[];
}

interface Register<T> {
  contents: T;
  writtenBy: number;
  isMask: boolean;
}

interface Slot {
  address: number;
  state: "stored" | "read" | "lastUse" | "dead" | "abandoned";
  isFresh: boolean;
  storedBy: number;
  touchedBy: number;
  lanes: Lanes;
}
