// What `build.js` supplies: the names of two files, and the examples as strings.

declare const WASM_FILE: string;
declare const WORKER_FILE: string;

declare module "*.c" {
  const text: string;
  export default text;
}
declare module "*.ll" {
  const text: string;
  export default text;
}
