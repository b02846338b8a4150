//! The data in the page of `toyc report`. `make browsers` tries the page in a browser.

use serde_json::Value;

use crate::folder::Folder;
use crate::support::case::own_cases;

const PRESSURE: &str = include_str!("../../testcases/examples/pressure.c");

struct Page(Value);

impl Page {
    fn new(folder: &Folder, arguments: &str) -> Page {
        let outcome = folder.toyc(&format!("report {arguments}"));
        assert_eq!(outcome.status, 0, "{}", outcome.stderr);
        let data = outcome.stdout.split_once("id=\"contents\">").unwrap().1;
        Page(serde_json::from_str(data.split_once("</script>").unwrap().0).unwrap())
    }

    fn pieces(&self, row: &Value) -> &[Value] {
        list(&self.0["rows"][number(row)][1])
    }

    fn text(&self, row: &Value) -> String {
        self.pieces(row).iter().map(|piece| piece.as_str().or(piece[0].as_str()).unwrap()).collect()
    }

    /// The titles of the values in a row.
    fn values(&self, row: &Value) -> Vec<&str> {
        let values = self.pieces(row).iter().filter_map(|piece| piece.get(1));
        values.map(|value| self.0["values"][number(value)]["title"].as_str().unwrap()).collect()
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn number(value: &Value) -> usize {
    value.as_u64().unwrap() as usize
}

#[test]
fn the_page_shows_the_code_that_the_compiler_writes() {
    let folder = Folder::new();
    let levels = ["-O0", "-O1 --max-vgprs 8", "-O2 --max-vgprs 12"].into_iter().cycle();
    for (case, level) in own_cases().iter().zip(levels) {
        folder.write("a.c", case.source.text());
        let dialect = format!("{:?}", case.dialect).to_lowercase();
        let options = format!("a.c -w --dialect {dialect} {level}");
        let page = Page::new(&folder, &options);
        let assembly = folder.toyc(&options).stdout;
        let expected = Vec::from_iter(assembly.lines().filter(|line| !line.starts_with("\t.loc")));
        let shown = Vec::from_iter(list(&page.0["assembly"]).iter().map(|row| page.text(row)));
        assert_eq!(shown, expected, "{}", case.name);
        let source = list(&page.0["source"]).iter().map(|row| page.text(row));
        assert!(source.eq(case.source.text().lines()), "{}", case.name);
    }
}

#[test]
fn the_passes_with_a_diff_are_those_that_change_something() {
    let folder = Folder::new();
    folder.write("a.c", PRESSURE);
    let log = folder.toyc("a.c -O2 --max-vgprs 8 --print-changed").stderr;
    let banners =
        log.lines().filter_map(|line| line.split_once("IR Dump After ")?.1.split_once(" ***"));
    let mut changed =
        Vec::from_iter(banners.map(|(name, _)| name).filter(|name| !name.contains("omitted")));
    changed.dedup();
    let page = Page::new(&folder, "a.c -O2 --max-vgprs 8");
    let stages = list(&page.0["stages"]).iter().filter(|stage| !stage["alignment"].is_null());
    let mut shown = Vec::from_iter(stages.map(|stage| stage["name"].as_str().unwrap()));
    shown.dedup();
    assert_eq!(shown, changed);
    assert_eq!(list(&page.0["levels"]).len(), 3);
}

#[test]
fn a_value_is_followed_through_its_spill_and_its_reload() {
    let folder = Folder::new();
    folder.write("a.c", "int main() {\nint kept = getint() * 77;\nputch(10);\nreturn kept; }");
    let page = Page::new(&folder, "a.c --max-vgprs 8");
    let has_value = |row: &&Value| page.values(row).iter().any(|title| title.ends_with("(kept)"));
    let rows = Vec::from_iter(
        list(&page.0["assembly"]).iter().filter(has_value).map(|row| page.text(row)),
    );
    assert!(rows[0].contains("77") && rows[1].ends_with("; spill"), "{rows:?}");
    assert!(rows[2].ends_with("th:TH_LOAD_LU ; reload"), "{rows:?}");
}

#[test]
fn the_chart_peaks_where_the_spiller_says_and_stays_within_the_limit() {
    let folder = Folder::new();
    folder.write("a.c", PRESSURE);
    let page = Page::new(&folder, "a.c --max-vgprs 8");
    let chart = &page.0["functions"][0]["chart"];
    let [wanted, used] =
        ["wanted", "used"].map(|key| list(&chart[key]).iter().map(number).max().unwrap());
    let summary = chart["peaks"][0]["summary"].as_str().unwrap();
    assert!(
        used == 8 && summary.starts_with(&format!("The pressure peaks at {wanted} ")),
        "{summary}"
    );
    assert!(!list(&chart["slots"]).is_empty());
    for access in list(&chart["slots"]).iter().flat_map(|slot| list(&slot["accesses"])) {
        let text = page.text(&chart["rows"][number(&access[0])]);
        assert!(
            text.contains(if access[1] == "store" { "store" } else { "amdgpu-last-use" }),
            "{text}"
        );
    }
}

#[test]
fn lines_are_counted_if_there_is_input() {
    let folder = Folder::new();
    folder.write("a.c", PRESSURE);
    assert!(Page::new(&folder, "a.c").0["run"].is_null());
    let trips = |options| {
        Page::new(&folder, &format!("a.c {options}")).0["run"]["lineCounts"][6][0].clone()
    };
    assert_eq!([trips("--run"), trips("--input -")], [41, 41]);
    folder.write("a.in", "7");
    assert_eq!([trips(""), trips("--no-run")], [7.into(), Value::Null]);

    let run = &Page::new(&folder, "a.c").0["run"];
    let total: u64 = list(&run["assemblyCounts"]).iter().filter_map(Value::as_u64).sum();
    assert_eq!(run["stats"]["instructions"], total);
}

#[test]
fn a_line_counts_the_same_however_the_passes_copy_it() {
    let folder = Folder::new();
    folder.write(
        "a.c",
        "int main() {\nint i = 0;\nwhile (i < 6) {\nif (i % 3)\nputint(i);\ni++; } }",
    );
    for level in ["-O0", "-O1", "-O2"] {
        let lines = &Page::new(&folder, &format!("a.c --run {level}")).0["run"]["lineCounts"];
        assert_eq!([1, 2, 3, 4, 5].map(|line| lines[line][0].clone()), [1, 7, 6, 4, 6], "{level}");
    }
}

#[test]
fn the_counts_are_those_of_the_run_that_is_shown() {
    let folder = Folder::new();
    folder.write("a.c", "int main() {\nint i = 0;\nwhile (1) {\nputint(i % 10);\ni++; } }");
    for limit in ["--max-steps 10000", "--max-steps 10000 -O2", "--max-steps 777 -O0"] {
        let arguments = format!("a.c --run {limit}");
        assert!(folder.toyc(&format!("report {arguments}")).stderr.starts_with("warning: "));
        let run = &Page::new(&folder, &arguments).0["run"];
        assert!(run["fault"].as_str().unwrap().contains("passed the limit"));
        let printed = run["output"].as_str().unwrap().len();
        assert!(printed > 50 && run["lineCounts"][3][0] == printed, "{limit}: {printed}");
        assert!(run["stats"].is_null() && list(&run["assemblyCounts"]).is_empty());
    }
}

#[test]
fn work_in_a_header_or_in_the_library_belongs_to_a_line() {
    let folder = Folder::new();
    folder.write("own.h", "static void bump(int *p) {\nfor (int k = 0; k < 50; k++)\n*p += 1;\n}");
    let text = "#include <string.h>\n#include \"own.h\"\nchar s[999];\nint main(void) { int n = 0;\n\
        memset(s, 1, 900);\nbump(&n);\nreturn strlen(s) + n; }";
    folder.write("a.c", text);
    let page = Page::new(&folder, "a.c --run");
    assert_eq!(page.0["files"], serde_json::json!([["a.c", 1], ["own.h", 8]]));
    assert_eq!(page.text(&page.0["source"][9]), "*p += 1;");
    let (run, lines) = (&page.0["run"], list(&page.0["run"]["lineCounts"]));
    assert!(lines[9][0] == 50 && number(&lines[9][1]) >= 150 && lines[9][2] == 0);
    assert!(number(&lines[4][2]) > 200 && number(&lines[6][2]) > 900, "{lines:?}");
    // Only the kernel's few instructions have no line.
    let on_lines: u64 = lines.iter().filter_map(|line| line[1].as_u64()).sum();
    assert!((1..40).contains(&(run["stats"]["instructions"].as_u64().unwrap() - on_lines)));
}

#[test]
fn a_line_counts_only_the_lanes_whose_results_are_kept() {
    let folder = Folder::new();
    let text = "int a[320];\nint main() {\nint n = getint();\nfor (int i = 0; i < n; i++) {\n\
        int x;\nif (i % 4 == 0)\nx = i * i;\nelse\nx = i * n;\na[i] = x; }\nreturn a[7]; }";
    folder.write("a.c", text);
    folder.write("a.in", "320");
    let run = &Page::new(&folder, "a.c -O3").0["run"];
    assert_eq!([6, 8].map(|line| run["lineLanes"][line].as_f64().unwrap()), [8.0, 24.0]);

    let stats: Value =
        folder.toyc_with("run a.c -O3 --stats=json", "", "320").stderr.parse().unwrap();
    assert_eq!(stats["kept_lanes"], run["stats"]["kept_lanes"]);
    assert!(stats["lanes_kept"].as_f64().unwrap() < stats["lanes_at_work"].as_f64().unwrap());
}

#[test]
fn printing_an_address_is_no_undefined_behaviour() {
    let folder = Folder::new();
    folder
        .write("a.c", "#include <stdio.h>\nint main(void) { int n; printf(\"%p\", (void *)&n); }");
    let run = &Page::new(&folder, "a.c --run").0["run"];
    assert!(run["objection"].is_null() && run["stats"].is_object(), "{run}");
}

#[test]
fn undefined_behaviour_is_named_as_the_interpreter_names_it() {
    let folder = Folder::new();
    let programs = [
        "int a[10], b[10];\nint main() {\nint i = 0;\nwhile (i <= 10) { a[i] = 7; i++; } }",
        "int main() {\nputint(1);\nputint(7 / (getint() - 41)); }",
        "int main() {\nint unset;\nif (unset) putint(1); }",
    ];
    for program in programs {
        folder.write("a.c", program);
        let named = folder.toyc("run -w --engine ir a.c");
        for level in ["-O1", "-O2"] {
            let run = &Page::new(&folder, &format!("a.c --input - {level}")).0["run"];
            assert!(named.stderr.contains(run["fault"].as_str().unwrap()), "{}", named.stderr);
            assert!(run["status"].is_null() && run["output"] == named.stdout);
        }
    }
    folder.write("a.c", "int main() { int unset; if (unset) unset = 1; return 5; }");
    assert_eq!(Page::new(&folder, "a.c --run --no-checks").0["run"]["status"], 5);
}

#[test]
fn the_simulators_figures_are_left_out_if_it_ends_otherwise() {
    let folder = Folder::new();
    let deep = "int f(int n) { if (n) return f(n - 1) * n + 1; return 0; }";
    folder.write("a.c", &format!("{deep} int main() {{ f(500000); return 4; }}"));
    assert!(folder.toyc("report a.c --run").stderr.contains("out of stack"));
    let run = &Page::new(&folder, "a.c --run").0["run"];
    assert!(run["objection"].as_str().unwrap().contains("the simulator has stopped: out of stack"));
    assert!(run["status"] == 4 && run["stats"].is_null());
}

/// That the time is spent once shows in the page: only one engine has run.
#[test]
fn an_endless_loop_is_run_once() {
    let folder = Folder::new();
    folder.write("a.c", "int main() { while (1) {} }");
    let run = &Page::new(&folder, "a.c --run --timeout 0.05").0["run"];
    assert!(run["fault"].as_str().unwrap().contains("limit of 0.05 s"));
    assert!(run["stats"].is_null() && run["objection"].is_null() && list(&run["cache"]).is_empty());
}

#[test]
fn the_help_has_one_default_level_and_a_missing_folder_is_named() {
    let folder = Folder::new();
    for command in ["report", "explain"] {
        let help = folder.toyc(&format!("{command} --help")).stdout;
        assert!(help.contains("-O [default]") && !help.contains("-O0 [default]"), "{help}");
    }
    for command in ["report", "explain", "-S"] {
        let outcome = folder.toyc(&format!("{command} a.c -o lost/out"));
        assert_eq!(outcome.stderr, "error: cannot write lost/out: there is no folder lost\n");
    }
}

#[test]
fn values_that_interfere_have_different_registers_and_the_code_uses_those() {
    let folder = Folder::new();
    folder.write("a.c", PRESSURE);
    let page = Page::new(&folder, "a.c");
    let function = &page.0["functions"][0];
    let webs = list(&function["allocation"]["webs"]);
    assert!(webs.iter().any(|web| list(&web["neighbours"]).len() > 8));
    for (index, web) in webs.iter().enumerate() {
        for other in list(&web["neighbours"]).iter().map(|other| &webs[number(other)]) {
            assert!(list(&other["neighbours"]).contains(&index.into()));
            assert!(list(&web["registers"]).len() > 1 || web["registers"] != other["registers"]);
        }
    }
    let pieces = list(&function["chart"]["rows"]).iter().flat_map(|row| page.pieces(row));
    let mut checked = 0;
    for piece in pieces {
        let register = piece[0].as_str().and_then(|word| word.strip_prefix("$vgpr"));
        let web = webs.iter().find(|web| list(&web["values"]).contains(&piece[1]));
        // Arguments and results pass through the lowest registers too.
        if let Some((register, web)) = register.filter(|&own| own > "1").zip(web) {
            assert!(list(&web["registers"]).contains(&format!("v{register}").into()), "{web}");
            checked += 1;
        }
    }
    assert!(checked > 20);
}

#[test]
fn the_page_is_the_same_each_time_and_a_failure_leaves_it_alone() {
    let folder = Folder::new();
    folder.write("a.in", "1");
    assert_eq!(folder.toyc("report a.c -o page.html").status, 0);
    folder.write("empty.ll", "declare void @f()");
    folder.write("bad.c", "int main( {");
    let cases = [
        ("bad.c -o page.html", 1),
        ("empty.ll -o page.html", 1),
        ("a.c --input missing -o page.html", 1),
        ("a.c -o a.c", 1),
        ("a.c -o a.in", 1),
        ("a.mir -o page.html", 2),
        ("- --input - -o page.html", 2),
    ];
    for (arguments, status) in cases {
        assert_eq!(folder.toyc(&format!("report {arguments}")).status, status, "{arguments}");
    }
    assert!(folder.read("page.html") == folder.toyc("report a.c").stdout);

    assert_eq!(folder.toyc("a.c -emit-llvm -o a.ll").status, 0);
    assert_eq!(Page::new(&folder, "a.ll").0["run"]["output"], "2");
}

#[test]
fn the_page_grows_as_the_function_does_though_its_frontiers_are_quadratic() {
    let folder = Folder::new();
    let shape = crate::support::shapes::NESTED.iter().find(|shape| shape.name == "nested do");
    let [least, small, large] = [1, 16, 151].map(|size| {
        folder.write("a.c", &(shape.unwrap().program)(size));
        folder.toyc("report a.c").stdout.len()
    });
    assert!(large - least <= 12 * (small - least), "{least}, {small}, {large}");
}
