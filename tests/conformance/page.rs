//! Uses the page of `toyc report` in a browser, with the mouse and the keyboard.

use std::path::Path;

use serde_json::json;

use crate::browser::Browser;
use crate::support::stress::repeat;
use crate::support::tools::{Workspace, succeed};

const COLLATZ: &str = include_str!("../../testcases/tutorial/collatz.c");
const PANES: [&str; 4] = ["Source", "IR", "MIR", "Assembly"];

pub fn check_page() {
    let (mut browser, workspace) = (Browser::start(), Workspace::new());
    let browser = &mut browser;
    check_that_complaints_are_heard(browser, &workspace);

    workspace.write("collatz.in", "6");
    let checks: [fn(&mut Browser); 6] = [
        check_linking,
        check_keyboard,
        check_stepping,
        check_graphs,
        check_registers,
        check_passes,
    ];
    for (number, check) in checks.into_iter().enumerate() {
        open(browser, &workspace, "collatz.c", COLLATZ, &format!("{number}.html"));
        check(browser);
        assert_eq!(browser.complaints(), [""; 0]);
    }
    check_lanes(browser, &workspace);
    check_themes_and_widths(browser);
    check_that_text_stays_text(browser, &workspace);
    check_a_long_program(browser, &workspace);
    assert_eq!(browser.complaints(), [""; 0]);
}

/// Graphviz reads both graphs, of IR and of MIR.
pub fn check_dot() -> Result<(), String> {
    let workspace = Workspace::new();
    workspace.write("a.c", COLLATZ);
    for (options, text) in [("=cfg", "phi i32"), ("=dom", "label_ret"), (" -emit-mir", "S_ENDPGM")]
    {
        let arguments = format!("-O1 a.c -o a.dot --emit-dot{options}");
        succeed(workspace.toyc().args(arguments.split(' ')))?;
        let drawing = workspace.run("dot -Tsvg a.dot")?;
        assert!(drawing.contains(text) && drawing.contains(">walk<"), "{drawing}");
    }
    Ok(())
}

fn open(browser: &mut Browser, workspace: &Workspace, name: &str, source: &str, page: &str) {
    std::fs::create_dir_all(workspace.path(name).parent().unwrap_or(Path::new("."))).unwrap();
    workspace.write(name, source);
    succeed(workspace.toyc().args(["report", "--max-vgprs=8", "--run", name, "-o", page])).unwrap();
    browser.open(&workspace.path(page));
}

/// The text of the matches of `selector` in a pane.
fn within(browser: &mut Browser, pane: &str, selector: &str) -> Vec<String> {
    browser.texts(&format!(".pane[aria-label='{pane}'] {selector}"))
}

#[track_caller]
fn assert_any(texts: &[String], wanted: &str) {
    assert!(texts.iter().any(|text| text.contains(wanted)), "no `{wanted}` in {texts:?}");
}

fn check_that_complaints_are_heard(browser: &mut Browser, workspace: &Workspace) {
    workspace.write("bad.html", "<img src='missing.png'><script>missing()</script>");
    browser.open(&workspace.path("bad.html"));
    let methods: Vec<String> =
        browser.complaints().iter().map(|own| own["method"].to_string()).collect();
    assert_any(&methods, "requestWillBeSent");
    assert_any(&methods, "exceptionThrown");
}

fn check_linking(browser: &mut Browser) {
    browser.point_at("[aria-label=Source] .row", "steps = steps + 1");
    for (pane, wanted) in PANES.into_iter().zip(["steps + 1", "add i32", "_ADD_", "_add_"]) {
        assert_any(&within(browser, pane, ".row.lit"), wanted);
        assert!(within(browser, pane, ".row.lit .gutter").iter().all(|line| line == "10"));
    }
    assert_eq!(within(browser, "Source", ".row.lit .count"), ["8×"]);

    // A variable lights its values, down to the registers that hold them.
    browser.click("[aria-label=Source] [data-value]", "gap");
    assert_eq!(within(browser, "Source", "[data-value].lit"), ["gap"; 2]);
    assert_any(&within(browser, "IR", "[data-value].lit"), "%arg1");
    assert_any(&within(browser, "MIR", "[data-value].lit"), "%");
    assert_any(&within(browser, "Assembly", "[data-value].lit"), "v");

    // And back: a register leads to its source.
    browser.click("[aria-label=Source] .row", "3 * n + 1");
    browser.click("[aria-label=Assembly] .row.lit [data-value]", "v");
    assert_any(&within(browser, "Source", ".row.lit"), "3 * n + 1");
    assert_eq!(within(browser, "Source", ".expression:not([hidden])").len(), 1);
    browser.press("Escape");
    assert_eq!(browser.texts(".lit"), [""; 0]);
}

fn check_keyboard(browser: &mut Browser) {
    for _ in 0..10 {
        if browser.evaluate("document.activeElement.matches('.listing')") == false {
            browser.call(
                "Input.dispatchKeyEvent",
                json!({ "type": "keyDown", "key": "Tab", "windowsVirtualKeyCode": 9 }),
            );
        }
    }
    ["Home", "ArrowDown", "ArrowRight"].into_iter().for_each(|key| browser.press(key));
    assert_any(&browser.texts("#status"), "the variable n, from line 2");
    assert_any(&within(browser, "IR", "[data-value].lit"), "%arg0");
    browser.press("7");
    assert_eq!(browser.texts("#output"), ["3 10 5 16 8 4 2 1 8"]);
    assert_any(&browser.texts("h3"), "a model of a scratch cache");
    browser.press("ArrowLeft");
    assert_eq!(browser.texts("[role=tab][aria-selected=true]"), ["Registers"]);
}

fn check_stepping(browser: &mut Browser) {
    browser.click("[role=tab]", "Mem2Reg");
    let state = |browser: &mut Browser| browser.texts(".narration, .row.deleted, .prose, .phis");
    assert_eq!(browser.texts(".phis, .row.deleted"), [""; 0]);
    browser.click(".phases button", "valueForwarding");
    assert_eq!(browser.texts(".phis"), ["φ next, steps, n", "φ next"]);

    let start = state(browser);
    browser.click("#next", "");
    assert_any(&browser.texts(".narration"), "pushes %arg0");
    assert_eq!(browser.texts(".cell"), ["%arg0"]);
    assert_eq!(browser.texts(".node.current .name"), ["label_entry"]);
    (0..12).for_each(|_| browser.press("ArrowRight"));
    assert_ne!(browser.texts(".node.current .name"), ["label_entry"]);
    (0..12).for_each(|_| browser.press("ArrowLeft"));
    browser.click("#back", "");
    assert_eq!(state(browser), start);

    // At the end, what is left of the stepped code is what the pass has made.
    browser.click(".phases button", "removeAlloc");
    (0..6).for_each(|_| browser.press("ArrowRight"));
    let tall = json!({ "width": 1280, "height": 2000, "deviceScaleFactor": 1, "mobile": false });
    browser.call("Emulation.setDeviceMetricsOverride", tall);
    browser.evaluate("0");
    let code = |rows: Vec<String>| {
        Vec::from_iter(rows.iter().map(|row| row.split("  ;").next().unwrap().to_owned()))
    };
    let stepped = code(within(browser, "IR", ".row:not(.deleted) code"));
    browser.press("1");
    let real = code(within(browser, "IR", ".row code"));
    assert_eq!(stepped, real[1..real.iter().position(|row| row == "}").unwrap()]);
    browser.call("Emulation.clearDeviceMetricsOverride", json!({}));
}

fn check_graphs(browser: &mut Browser) {
    browser.press("4");
    assert_eq!([browser.texts("rect.loop").len(), browser.texts(".edge.back").len()], [1, 1]);
    browser.click(".cfg .node", "int next");
    assert_eq!(browser.texts(".tree .node.dominated").len(), 2);
    assert_any(&browser.texts(".cfg .node.related"), "while (n != 1)");
    assert_any(&within(browser, "Block", ".row"), "sdiv");
}

fn check_registers(browser: &mut Browser) {
    browser.press("6");
    assert_any(&browser.texts(".axis text"), "(gap)");
    assert_eq!(
        browser.evaluate("document.querySelector('.band + .band .lastUse').getBBox().width > 0"),
        true
    );
    browser.click(".band + .band svg + svg", "");
    assert_any(&browser.texts(".here .verdict"), "A store to %stack.0");
    assert_any(&browser.texts(".row[aria-selected=true]"), "%stack.0");
}

fn check_passes(browser: &mut Browser) {
    browser.press("2");
    assert_any(&within(browser, "Before mem2reg", ".row.removed"), "alloca");
    assert_any(&within(browser, "After mem2reg", ".row.added"), "phi");
    browser.click(".choices button", "amdgpu-mark-last-scratch-load");
    let added = browser.texts(".row.added");
    assert!(
        !added.is_empty() && added.iter().all(|row| row.contains("amdgpu-last-use")),
        "{added:?}"
    );
    browser.click(".choices button", "branch-relaxation");
    assert_any(&browser.texts(".prose"), "changed nothing");
    browser.press("3");
    browser.click(".choices button", "Assembly");
    assert_any(&within(browser, "Assembly at -O0", ".row.removed"), "; variable");
}

fn check_lanes(browser: &mut Browser, workspace: &Workspace) {
    workspace.write("longest.c", include_str!("../../testcases/tutorial/longest.c"));
    workspace.write("longest.in", "200");
    succeed(workspace.toyc().args(["report", "-O3", "longest.c", "-o", "lanes.html"])).unwrap();
    browser.open(&workspace.path("lanes.html"));
    browser.press("8");
    assert_any(&browser.texts(".loop.shared .varying"), "length[i]");
    assert_any(&browser.texts(".loop:not(.shared)"), "which the trip before writes");
    // The lanes at work on the line of each loop.
    for (place, expected) in [("Line 8", 16.0..=32.0), ("Line 16", 1.0..=1.0)] {
        browser.click(".loop button", place);
        let lanes = within(browser, "Source", ".row.lit .count");
        assert!(expected.contains(&lanes[0].parse::<f64>().unwrap()), "{place}: {lanes:?}");
    }
}

fn check_themes_and_widths(browser: &mut Browser) {
    let background =
        |browser: &mut Browser| browser.evaluate("getComputedStyle(document.body).backgroundColor");
    let light = background(browser);
    let dark = json!({ "features": [{ "name": "prefers-color-scheme", "value": "dark" }] });
    browser.call("Emulation.setEmulatedMedia", dark);
    assert_ne!(background(browser), light);
    browser.click("#theme", "");
    assert_eq!(background(browser), light);

    let small = json!({ "width": 1024, "height": 640, "deviceScaleFactor": 1, "mobile": false });
    browser.call("Emulation.setDeviceMetricsOverride", small);
    for view in 1..=8 {
        browser.press(&view.to_string());
        let fits = "[...document.querySelectorAll('.pane, header button')].map((own) => own.getBoundingClientRect())
            .every((box) => box.right <= innerWidth && box.bottom <= innerHeight && box.width > 20)";
        assert_eq!(browser.evaluate(fits), true, "view {view}");
    }
}

fn check_that_text_stays_text(browser: &mut Browser, workspace: &Workspace) {
    let markup = "</script><img src=x onerror=broken()><!--<script>&amp;{data}";
    let prints: String = markup.bytes().map(|byte| format!("putch({byte});")).collect();
    let source = format!(
        "// {markup}\nint main() {{ int a = getint() /* {markup} */ + 1; {prints} return a; }}"
    );
    let name = format!("a{markup}.c");
    open(browser, workspace, &name, &source, "markup.html");
    assert_eq!(browser.evaluate("document.title"), format!("{name} · toyc report"));
    assert_eq!(within(browser, "Source", "code")[0], format!("// {markup}"));
    for view in 1..=7 {
        browser.press(&view.to_string());
        assert_eq!(browser.texts("img, script").len(), 2, "view {view}");
    }
    assert_eq!(browser.texts("#output"), [markup]);
}

/// Time is too noisy to test. What keeps the page quick is that its size does not grow.
fn check_a_long_program(browser: &mut Browser, workspace: &Workspace) {
    let body =
        repeat(500, |n| format!("if (a % 7 < {})\n  a = a + b * {n};\nelse b = b - a;\n", n % 7));
    let source = format!("int main() {{\nint a = getint(), b = 1;\n{body}return a + b;\n}}\n");
    open(browser, workspace, "long.c", &source, "long.html");
    browser.click("[aria-label=Source] .row", "int a");
    ["End", "ArrowUp", "ArrowUp"].into_iter().for_each(|key| browser.press(key));
    for pane in PANES {
        assert_any(&within(browser, pane, ".row.lit .gutter"), "1502");
    }
    for view in 1..=7 {
        browser.press(&view.to_string());
        let elements = browser.evaluate("document.querySelectorAll('*').length").as_u64().unwrap();
        assert!((100..3000).contains(&elements), "view {view} has {elements} elements");
    }
}
