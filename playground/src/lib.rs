//! Hands [`toyc::playground`] to JavaScript. `worker/compiler.js` is on the other side.

#![cfg(target_family = "wasm")]

use std::time::Duration;

use toyc::Clock;
use toyc::playground::Host;
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = Date, js_name = now)]
    fn milliseconds() -> f64;
    #[wasm_bindgen(js_namespace = toycHost)]
    fn echo(bytes: &[u8], is_error: bool);
    #[wasm_bindgen(js_namespace = toycHost)]
    fn panicked(message: &str);
}

/// A panic ends in a trap, which has no message of its own.
#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| panicked(&panic.to_string())));
}

/// See [`toyc::playground::choices`].
#[wasm_bindgen]
pub fn choices() -> String {
    toyc::playground::choices()
}

/// See [`toyc::playground::answer`].
#[wasm_bindgen]
pub fn answer(request: &str) -> String {
    let clock = Clock::new(|| Duration::from_secs_f64(milliseconds() / 1000.0));
    let echo_error = |bytes: &[u8]| {
        echo(bytes, true);
        Ok(())
    };
    toyc::playground::answer(request, &Host { clock, echo: |bytes| echo(bytes, false), echo_error })
}
