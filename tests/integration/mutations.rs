//! Damages IR and MIR files at random. Whatever then happens, it is no panic and no broken pass.

use std::path::Path;

use fastrand::Rng;
use toyc::{Dialect, Emit, OptLevel, Source};

use crate::support::case::{files_under, own_cases};
use crate::support::{emitting, options, try_compile};

const DEFAULT_MUTATIONS: u64 = 4000;

#[test]
fn damaged_files_get_a_diagnostic_or_a_result() {
    let samples = samples();
    let count =
        std::env::var("MUTATIONS").map_or(DEFAULT_MUTATIONS, |count| count.parse().unwrap());
    let mut accepted = 0;
    for seed in 0..count {
        let mut rng = Rng::with_seed(seed);
        let sample = rng.choice(&samples).unwrap();
        let source = Source::new(sample.name(), mutate(sample.text(), &mut rng));
        let mut options = options(OptLevel::O1, *rng.choice(&[8, 256]).unwrap(), Dialect::SysY);
        options.verify_each = rng.bool();
        if sample.name().ends_with(".mir") && rng.bool() {
            let passes =
                Vec::from_iter(toyc::pass_names().skip_while(|&name| name != "isel").skip(1));
            options.run_passes = Some(rng.choose_multiple(passes.into_iter().map(String::from), 2));
        }
        let result = std::panic::catch_unwind(|| try_compile(&source, &options));
        match result {
            Ok(Ok(_)) => accepted += 1,
            Ok(Err(message)) if !message.contains("has broken the program") => {}
            _ => panic!("seed {seed}, {options:?}: {result:?}\n{}", source.text()),
        }
    }
    assert!(accepted > count / 20, "too few files reach the passes");
}

/// The file tests, and the examples at several stages.
fn samples() -> Vec<Source> {
    let files = files_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files"));
    let files =
        files.iter().filter(|path| path.extension().is_some_and(|extension| extension != "rs"));
    let mut samples: Vec<Source> = files
        .map(|path| Source::new(path.to_string_lossy(), std::fs::read(path).unwrap()))
        .collect();
    for case in own_cases().iter().filter(|case| case.name.starts_with("examples")) {
        for level in [OptLevel::O0, OptLevel::O1] {
            let mut options = emitting(Emit::Mir, &options(level, 8, case.dialect));
            for pass in ["mem2reg", "isel", "regalloc", "branch-relaxation"] {
                options.stop_after = Some(pass.into());
                let name = if pass == "mem2reg" { "sample.ll" } else { "sample.mir" };
                samples.push(Source::new(name, try_compile(&case.source, &options).unwrap()));
            }
        }
    }
    samples
}

/// Deletes, repeats or swaps a few lines, words or characters.
fn mutate(text: &str, rng: &mut Rng) -> String {
    let is_comment = |line: &&str| line.starts_with(['#', ';']);
    let mut text: String = text.split_inclusive('\n').filter(|line| !is_comment(line)).collect();
    for _ in 0..rng.usize(1..3) {
        let cut_after: fn(char) -> bool = match rng.usize(0..4) {
            0 => |c| c == '\n',
            1 => |c| c == ' ' || c == '\n',
            2 => |c| !c.is_ascii_digit(),
            _ => |_| true,
        };
        let mut parts: Vec<&str> = text.split_inclusive(cut_after).collect();
        let [a, mut b] = [(); 2].map(|()| rng.usize(..parts.len()));
        // A part of the same kind makes for a file that still parses.
        let kind =
            |part: &str| part.chars().next().map(|c| if c.is_ascii_digit() { '0' } else { c });
        b = (b..parts.len()).find(|&b| kind(parts[b]) == kind(parts[a])).unwrap_or(b);
        match rng.usize(0..8) {
            0 | 1 => _ = parts.remove(a),
            2 => parts.insert(a, parts[b]),
            3 => parts.swap(a, b),
            4 => {
                parts[a] = rng
                    .choice(["é", "\"", "(", "-1", "4294967295", "undef ", "killed ", ""])
                    .unwrap()
            }
            _ => parts[a] = parts[b],
        }
        text = parts.concat();
    }
    text
}
