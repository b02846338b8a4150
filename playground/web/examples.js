// Programs to start from, each with the options that show its point.

import fib from "../../testcases/examples/fib.c";
import gcd from "../../testcases/examples/gcd.c";
import newton from "../../testcases/examples/newton.c";
import pressure from "../../testcases/examples/pressure.c";
import primes from "../../testcases/examples/primes.c";
import collatz from "../../testcases/tutorial/collatz.c";
import longest from "../../testcases/tutorial/longest.c";
import list from "./examples/list.c";
import mistakes from "./examples/mistakes.c";
import sum from "./examples/sum.ll";
import swap from "./examples/swap.c";
import { BLANK } from "./program.js";

/** @type {(title: string, text: string, rest?: Partial<Program>) => Titled} */
function example(title, text, rest = {}) {
  return { title, program: { ...BLANK, files: [{ ...BLANK.files[0], text }], ...rest } };
}

export const EXAMPLES = [
  example("Greatest common divisor", gcd),
  example("Collatz: phis in a loop", collatz, { input: "6" }),
  example("Fibonacci: spills and last uses", fib, { input: "10" }),
  example("Pressure: only 8 registers", pressure, { input: "100", maxVgprs: 8 }),
  example("Swap: copies in a cycle", swap, { input: "1 2 3" }),
  example("Primes: optimised", primes, { input: "100", level: "o2" }),
  example("Newton: floats", newton, { input: "3 2 1e4 0x1p-4" }),
  example("Longest walk: all 32 lanes", longest, { input: "200", level: "o3" }),
  example("Mistakes that a run finds", mistakes),
  example("A linked list in C", list, { input: "1 2 3", inputEnds: true, dialect: "c" }),
  example("A loop in IR", "", { files: [{ name: "program.ll", text: sum }], input: "10" }),
];
