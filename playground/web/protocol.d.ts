// What is sent to the compiler and back. `src/playground/` and `src/exec/gfx/stepping.rs` say what
// the fields mean.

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
type Task = { show: Part[] } | "run" | { step: Goal } | "ir" | "assembly";

interface Reply {
  diagnostics: Problem[];
  contents?: Contents | null;
  moment?: Moment | null;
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

interface Moment {
  steps: number;
  line: number;
  status: number | null;
  fault: string | null;
  isAtLimit: boolean;
  exec: number;
  vcc: number;
  scc: number;
  sgprs: (number | null)[];
  vgprs: Lanes[];
  slots: Slot[];
  output: string;
}

interface Slot {
  address: number;
  state: "stored" | "read" | "lastUse" | "dead" | "abandoned";
  isFresh: boolean;
  storedBy: number;
  touchedBy: number;
  lanes: Lanes;
}
