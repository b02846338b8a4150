use std::panic::catch_unwind;

use toyc::{Dialect, OptLevel, Options, Source};

use crate::folder::Folder;
use crate::support::{
    describe, generator, interpreted_transcript, options, simulated_transcript, try_compile,
};

/// `None` if the program is wrong or undefined.
fn meaning(text: &str) -> Option<String> {
    let plain = options(OptLevel::O0, 256, Dialect::SysY);
    interpreted_transcript(&Source::new("test.c", text), &plain, b"").ok()
}

fn disagreement(text: &str, expected: &str, options: &Options) -> Option<String> {
    let source = Source::new("test.c", text);
    let transcripts = catch_unwind(|| {
        let simulated =
            try_compile(&source, options).and_then(|code| simulated_transcript(&code, b""));
        // The limit means nothing to the interpreter.
        let interpreted =
            (options.max_vgprs == 8).then(|| interpreted_transcript(&source, options, b""));
        [Some(simulated), interpreted]
    });
    let Ok(transcripts) = transcripts else { return Some("a panic".into()) };
    let mut wrong = transcripts.iter().flatten().filter(|found| found.as_deref() != Ok(expected));
    wrong.next().map(|found| format!("expected {expected:?}, found {found:?}"))
}

/// At each level and register limit of `ways`, `text` must mean what it does at -O0.
pub fn check_program(
    name: &str,
    text: &str,
    ways: impl IntoIterator<Item = (OptLevel, usize)>,
    verifies: bool,
) {
    let expected = meaning(text).unwrap_or_else(|| panic!("{name} is not well defined:\n{text}"));
    for (level, max_vgprs) in ways {
        let mut options = options(level, max_vgprs, Dialect::SysY);
        options.verify_each = verifies;
        if let Some(fault) = disagreement(text, &expected, &options) {
            let folder = Folder::new();
            folder.write("a.c", text);
            let small = folder
                .toyc(&format!("shrink a.c --dialect sysy -{level:?} --max-vgprs {max_vgprs}"));
            let text = if small.status == 0 { &small.stdout } else { text };
            panic!("{name}, {}: {fault}\n{text}{}", describe(&options), small.stderr);
        }
    }
}

fn check_seed(seed: u64, limits: impl Iterator<Item = usize>) {
    let ways = limits
        .flat_map(|max_vgprs| [(OptLevel::O1, max_vgprs), (OptLevel::O2, max_vgprs)])
        .chain([(OptLevel::O0, 8), (OptLevel::O3, 8)]);
    // The verifiers take several times as long as all the rest.
    check_program(&format!("seed {seed}"), &generator::program(seed), ways, seed % 8 == 7);
}

#[test]
fn random_programs_agree_across_levels_engines_and_register_limits() {
    for seed in generator::seeds(24) {
        check_seed(seed, [8, 9 + 7 * seed as usize % 56, 256].into_iter());
    }
}
