//! What the views say of each value, against the instruction that defines it and the source.

use std::collections::{HashMap, HashSet};

use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::playground::ask;
use crate::support::case::own_cases;

#[derive(Deserialize)]
struct Page {
    rows: Vec<Json>,
    values: Vec<Value>,
    source: Vec<usize>,
    stages: Vec<Stage>,
    assembly: Vec<usize>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stage {
    name: String,
    is_ir: bool,
    listing: Option<Vec<usize>>,
}

#[derive(Debug, Deserialize)]
struct Value {
    title: String,
    variable: Option<usize>,
    place: Option<(usize, usize, usize)>,
    name: Option<String>,
    stays: Option<String>,
}

/// A row's source lines, its text without details, and its words that stand for values.
#[derive(Debug)]
struct Row {
    lines: [usize; 2],
    text: String,
    words: Vec<(String, usize)>,
}

impl Value {
    fn line(&self) -> usize {
        self.place.map_or(0, |(line, ..)| line)
    }
}

impl Row {
    fn new(row: &Json) -> Row {
        let pieces = row[1].as_array().unwrap();
        let word =
            |piece: &Json| Some((piece[0].as_str()?.to_owned(), piece[1].as_u64()? as usize));
        let text = |piece: &Json| piece.as_str().map(String::from).or(word(piece).map(|it| it.0));
        Row {
            lines: [0, 2].map(|index| row[index].as_u64().or(row[0].as_u64()).unwrap() as usize),
            text: pieces.iter().filter_map(text).collect(),
            words: pieces.iter().filter_map(word).collect(),
        }
    }

    /// The name and the value of the result, and the opcode.
    fn definition(&self) -> Option<(&str, usize, &str)> {
        let (name, value) = self.words.first()?;
        let (left, right) = self.text.strip_prefix("  ")?.split_once(" = ")?;
        let opcode = right.split(' ').next()?;
        (left.starts_with('%') && left.split(':').next() == Some(name))
            .then_some((name, *value, opcode))
    }
}

/// Gathers all that is wrong with one page.
struct Checker {
    page: Page,
    rows: Vec<Row>,
    flaws: Vec<String>,
    checked: usize,
}

fn page(text: &str, dialect: &str, level: &str) -> Checker {
    let program = json!({ "text": text, "dialect": dialect, "level": level });
    let mut reply = ask(json!({ "show": ["passes"] }), program);
    let page: Page = serde_json::from_value(reply["contents"].take()).expect("it compiles");
    Checker { rows: page.rows.iter().map(Row::new).collect(), page, flaws: Vec::new(), checked: 0 }
}

impl Checker {
    fn source_line(&self, line: usize) -> &str {
        &self.rows[self.page.source[line - 1]].text
    }

    /// As much of its expression as is on its first line.
    fn source_of(&self, value: &Value) -> &str {
        let Some((line, start, end)) = value.place else { return "" };
        let text = self.source_line(line);
        &text[start..end.min(text.len())]
    }

    fn functions<'a>(&self, listing: &'a [usize]) -> Vec<&'a [usize]> {
        let is_head = |row: usize| {
            ["define ", "# Machine"].iter().any(|it| self.rows[row].text.starts_with(it))
        };
        listing.chunk_by(|_, &next| !is_head(next)).collect()
    }

    /// What is wrong with the value that an IR instruction defines.
    fn flaw_of_definition(
        &self,
        row: &Row,
        (name, id, opcode): (&str, usize, &str),
    ) -> Option<&'static str> {
        let (values, value) = (&self.page.values, &self.page.values[id]);
        if value.line() != row.lines[0] {
            return Some("its line is not its instruction's");
        }
        if let Some(own) = &value.name {
            let is_named =
                own == "return value" || value.line() == 0 || own == self.source_of(value);
            let fits =
                opcode == "alloca" && is_named && value.title == format!("the variable {own}");
            return (!fits).then_some("it is not the variable that is declared there");
        }
        let Some(rest) = value.title.strip_prefix(name) else { return Some("it has another name") };
        let gloss = rest.strip_prefix(" (").and_then(|it| it.strip_suffix(')')).unwrap_or(rest);
        let declared = values
            .iter()
            .position(|it| it.name.is_some() && it.line() > 0 && it.place == value.place);
        match value.variable.map(|variable| values[variable].name.as_deref()) {
            Some(variable) if variable != Some(gloss) => Some("its title is not its variable's"),
            _ if opcode == "phi" && declared.is_some() && !gloss.starts_with("for ") => {
                let is_own = value.variable == declared
                    || values[declared?].name.as_deref() == Some("return value");
                (!is_own).then_some("it is the phi of another variable")
            }
            // These have the line of a condition, and of a pointer that a variable gets later.
            Some(_) if ["select", "ptrtoint"].contains(&opcode) => None,
            Some(_) => (!self.is_near_mention(value.line(), gloss))
                .then_some("its statement does not mention its variable"),
            None => {
                let words = |text: &str| String::from_iter(text.split_whitespace());
                let excerpt = gloss.strip_prefix("for ").unwrap_or(gloss).trim_end_matches("...");
                let (excerpt, source) = (words(excerpt), words(self.source_of(value)));
                let fits = source.starts_with(&excerpt)
                    || excerpt.starts_with(&source)
                    || words(gloss) == source;
                (!fits).then_some("its title is not its expression")
            }
        }
    }

    /// Whether `variable` is named in the statement that has `line`, or in a macro.
    fn is_near_mention(&self, line: usize, variable: &str) -> bool {
        let goes_on =
            |&earlier: &usize| !self.source_line(earlier).trim_end().ends_with([';', '{', '}']);
        let macros = (1..line).filter(|&it| {
            self.source_line(it).starts_with("#define")
                || it > 1 && self.source_line(it - 1).trim_end().ends_with('\\')
        });
        let mut lines = [line].into_iter().chain((1..line).rev().take_while(goes_on)).chain(macros);
        let is_apart = |c: char| !c.is_alphanumeric() && c != '_';
        // A variable that a macro declares goes by the macro's call.
        let is_call = variable.contains('(') && self.source_line(line.max(1)).contains(variable);
        (line == 0 || variable == "return value" || is_call)
            || lines.any(|line| self.source_line(line).split(is_apart).any(|word| word == variable))
    }

    /// A name stands for one value in its function, and that is as its instruction says.
    fn check_function(
        &self,
        stage: &Stage,
        function: &[usize],
        in_ir: &HashSet<usize>,
    ) -> Vec<(usize, &'static str)> {
        let (mut flaws, mut meanings) = (Vec::new(), HashMap::new());
        for &id in function {
            let row = &self.rows[id];
            for (word, value) in row.words.iter().filter(|(word, _)| word.starts_with('%')) {
                let is_new = self.page.values[*value].title.starts_with(&format!("{word}, which"));
                // Once slots are shared, each access shows the value that it moves.
                if *meanings.entry(word).or_insert(value) != value && !word.starts_with("%stack") {
                    flaws.push((id, "a name stands for two values"));
                } else if !stage.is_ir && !is_new && !in_ir.contains(value) {
                    flaws.push((id, "a register holds a value that the IR lacks"));
                }
            }
            let flaw = match row.definition() {
                Some(definition) if stage.is_ir => self.flaw_of_definition(row, definition),
                // An array's address is computed once, for the first of all that need it.
                Some((_, value, _)) if stage.name == "isel" && !row.text.ends_with("$sgpr38") => {
                    (self.page.values[value].line() != row.lines[0])
                        .then_some("its line is not its instruction's")
                }
                None if stage.is_ir && row.text.starts_with("  %") => Some("it is no value"),
                _ => None,
            };
            flaws.extend(flaw.map(|flaw| (id, flaw)));
        }
        flaws
    }

    /// In the assembly, what a line computes is a value of that line.
    fn check_assembly(&self) -> Vec<(usize, &'static str)> {
        let is_wrong = |&&id: &&usize| {
            let row = &self.rows[id];
            let mut words = row.text.split_whitespace().map(|word| word.trim_end_matches(','));
            let (Some(opcode), Some(result)) = (words.next(), words.next()) else { return false };
            let moves =
                ["mov", "load", "store", "lane", "cmp"].iter().any(|it| opcode.contains(it));
            let value = row.words.first().filter(|(word, _)| word == result && !moves);
            value.is_some_and(|&(_, value)| !row.lines.contains(&self.page.values[value].line()))
        };
        self.page
            .assembly
            .iter()
            .filter(is_wrong)
            .map(|&id| (id, "its line is not its instruction's"))
            .collect()
    }

    fn check(mut self) -> Self {
        let (mut flaws, mut in_ir, mut seen) = (Vec::new(), HashSet::new(), HashSet::new());
        for stage in &self.page.stages {
            let Some(listing) = &stage.listing else { continue };
            if stage.is_ir {
                in_ir =
                    listing.iter().flat_map(|&row| &self.rows[row].words).map(|it| it.1).collect();
            }
            for function in self.functions(listing).into_iter().filter(|&it| seen.insert(it)) {
                self.checked +=
                    function.iter().filter_map(|&row| self.rows[row].definition()).count();
                let found = self.check_function(stage, function, &in_ir);
                flaws.extend(found.into_iter().map(|flaw| (stage.name.as_str(), flaw)));
            }
        }
        flaws.extend(self.check_assembly().into_iter().map(|flaw| ("the last pass", flaw)));
        let mut told = HashSet::new();
        for (stage, (id, flaw)) in flaws.into_iter().filter(|it| told.insert(it.1.1)) {
            let Row { lines, text, words } = &self.rows[id];
            let value = words.first().map(|&(_, value)| &self.page.values[value]);
            self.flaws.push(format!("after {stage}, {flaw}: `{text}` on {lines:?}, {value:?}"));
        }
        self
    }

    /// The titles of the phis that instruction selection finds.
    fn phis(&self) -> Vec<&str> {
        let mut listings =
            self.page.stages.iter().filter(|it| it.is_ir).filter_map(|it| it.listing.as_ref());
        let all =
            listings.next_back().unwrap().iter().filter_map(|&row| self.rows[row].definition());
        let titles = all.filter(|it| it.2 == "phi").map(|it| &self.page.values[it.1].title);
        titles.map(|title| title.split_once(' ').map_or("", |it| it.1)).collect()
    }
}

fn check_all_cases(level: &str) {
    let (mut flaws, mut checked) = (Vec::new(), 0);
    for case in own_cases() {
        let dialect = format!("{:?}", case.dialect).to_lowercase();
        let checker = page(case.source.text(), &dialect, level).check();
        flaws.extend(checker.flaws.iter().map(|flaw| format!("{}: {flaw}", case.name)));
        checked += checker.checked;
    }
    assert!(flaws.is_empty() && checked > 10_000, "{checked} checked\n{}", flaws.join("\n"));
}

#[test]
fn every_value_agrees_with_its_instruction_at_o0() {
    check_all_cases("o0");
}

#[test]
fn every_value_agrees_with_its_instruction_at_o1() {
    check_all_cases("o1");
}

#[test]
fn every_value_agrees_with_its_instruction_at_o2() {
    check_all_cases("o2");
}

#[test]
fn every_value_agrees_with_its_instruction_at_o3() {
    check_all_cases("o3");
}

const WIDE: &str = "int main(void) {\nlong total = 0;\nint odd = 0;\nint n = getint();\n\
    for (int i = 0; i < n; i++) {\ntotal += (long)i * i;\nif (i & 1)\nodd++;\n}\n\
    return total / 7 + odd;\n}";

#[test]
fn the_check_notices_a_wrong_title_variable_or_line() {
    let spoilers: [fn(&mut Value, usize); 3] = [
        |value, _| value.title = value.title.replace("odd", "n"),
        |value, other| {
            value.title = value.title.replace("odd", "total");
            value.variable = Some(other);
        },
        |value, _| value.place = Some((1, 0, 3)),
    ];
    assert_eq!(page(WIDE, "auto", "o1").check().flaws, [""; 0]);
    for (index, spoil) in spoilers.into_iter().cycle().take(6).enumerate() {
        let mut checker = page(WIDE, "auto", "o1");
        let values = &mut checker.page.values;
        let other = values.iter().position(|it| it.name.as_deref() == Some("total")).unwrap();
        // A phi has the line of the declaration, and the sum has its own.
        let line = if index < 3 { 3 } else { 8 };
        let is_odd = |it: &&mut Value| it.title.ends_with("(odd)") && it.line() == line;
        spoil(values.iter_mut().find(is_odd).unwrap(), other);
        assert!(!checker.check().flaws.is_empty(), "{index}");
    }
}

#[test]
fn a_phi_keeps_its_variable_through_the_passes_that_make_it_anew() {
    assert_eq!(
        page(WIDE, "auto", "o1").phis()[..5],
        ["(i)", "(odd)", "(total)", "(total)", "(odd)"]
    );
    let tail = "int f(int a, int b) { return b ? f(b, a % b) : a; }\n\
        int main() { return f(getint(), getint()); }";
    let lanes = "int a[99];\nint main() { int n = getint(), s = 0;\n\
        for (int i = 0; i < n; i++) a[i] = i * i;\nfor (int i = 0; i < n; i++) s += a[i];\nreturn s; }";
    let checker = page(tail, "auto", "o2");
    assert!(["(a)", "(b)"].iter().all(|it| checker.phis().contains(it)), "{:?}", checker.phis());
    let checker = page(lanes, "auto", "o3");
    let phis = checker.phis();
    assert!(
        phis.contains(&"(s)") && !phis.contains(&"(for i)") && !phis.contains(&"(for s)"),
        "{phis:?}"
    );
}

#[test]
fn an_assignment_of_a_constant_has_its_move() {
    let checker = page(WIDE, "auto", "o1");
    let rows = checker.page.assembly.iter().map(|&row| &checker.rows[row]);
    let moves =
        Vec::from_iter(rows.filter(|row| row.text.contains("mov")).flat_map(|row| row.lines));
    assert!(moves.contains(&2) && moves.contains(&3), "{moves:?}");
}

#[test]
fn a_variable_that_stays_in_memory_says_why() {
    let text = "#include <stdio.h>\nint g;\nint main(void) {\nint a[99], read, plain = 2;\n\
        scanf(\"%d %d %d\", &read, a, &g);\nreturn a[read] + plain + g; }";
    let reasons = [
        ("o0", "plain", Some("-O0 does not run Mem2Reg")),
        ("o1", "plain", None),
        ("o1", "read", Some("escapes on line 5, where it is passed to scanf")),
        ("o1", "a", Some("it is an array")),
        ("o1", "g", Some("it is global")),
        ("o2", "a", Some("`sroa` can split")),
    ];
    for (level, name, reason) in reasons {
        let values = page(text, "c", level).page.values;
        let stays = &values.iter().find(|it| it.name.as_deref() == Some(name)).unwrap().stays;
        let fits = stays
            .as_ref()
            .zip(reason)
            .map_or(stays.is_none() && reason.is_none(), |(all, part)| all.contains(part));
        assert!(fits, "{name} at {level}: {stays:?}");
    }
}
