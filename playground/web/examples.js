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

/** @type {Program} */
export const BLANK = {
  text: "",
  input: "",
  language: "source",
  dialect: "auto",
  level: "o1",
  lastUse: "all",
  maxVgprs: 256,
};

/** @type {[title: string, program: Partial<Program>][]} */
export const EXAMPLES = [
  ["Greatest common divisor", { text: gcd }],
  ["Collatz: phis in a loop", { text: collatz, input: "6" }],
  ["Fibonacci: spills and last uses", { text: fib, input: "10" }],
  ["Pressure: only 8 registers", { text: pressure, input: "100", maxVgprs: 8 }],
  ["Swap: copies in a cycle", { text: swap, input: "1 2 3" }],
  ["Primes: optimised", { text: primes, input: "100", level: "o2" }],
  ["Newton: floats", { text: newton, input: "3 2 1e4 0x1p-4" }],
  ["Longest walk: all 32 lanes", { text: longest, input: "200", level: "o3" }],
  ["Mistakes that a run finds", { text: mistakes }],
  ["A linked list in C", { text: list, input: "1 2 3", dialect: "c" }],
  ["A loop in IR", { text: sum, input: "10", language: "ir" }],
];
