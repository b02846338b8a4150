// What `build.js` supplies.

/** The text of `index.html`, and the names of the other files. */
declare const PAGE: string;
declare const FILES: string[];
declare const VERSION: string;

/** What wasm-bindgen makes of `src/lib.rs`. */
declare module "toyc-bindings" {
  export function initSync(options: { module: WebAssembly.Module }): void;
  export function choices(): string;
  export function answer(request: string): string;
}
