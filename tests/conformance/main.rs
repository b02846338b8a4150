//! Checks toyc against what it did not write: outside suites, LLVM and a C++ compiler.
//! `make conformance` runs this, and passes the suites' folder in `SUITES`.

mod assembler;
mod c;
mod card;
mod courses;
mod csmith;
mod extending;
mod foreign_ir;
mod grading;
mod graphviz;
mod intrinsics;
mod kernels;
mod library;
mod machine_ir;
mod native;
mod operands;
mod own_passes;
mod random_kernel;
#[path = "../support/mod.rs"]
mod support;

use std::fs;
use std::path::Path;
use std::sync::Arc;

use libtest_mimic::{Arguments, Trial};
use support::case::{Case, WAYS_TO_RESUME, find_cases, own_cases};
use support::shapes::{FLAT, NESTED};
use support::{emitting, generator, options, try_compile};
use toyc::{Dialect, Emit, OptLevel, Options, Source};

use self::native::Runtimes;

/// For each generator.
const SEEDS: u64 = 100;
/// The loops of the seeds below this go through LLVM too.
const THOROUGH_LOOP_SEEDS: u64 = 20;
const CSMITH_SEEDS: u64 = 24;
/// LLVM 22 divides numbers of 24 bits as floats, and here the quotient is rounded up past the truth.
const WRONG_WITH_LLVM: &str = "reversi_bits.c";

fn main() {
    // Absolute, as the checks run their programs in folders of their own.
    let variable = |name| {
        let folder = std::env::var_os(name).unwrap_or_else(|| panic!("set {name} to a path"));
        std::path::absolute(folder).unwrap()
    };
    let (suites, lab_example) = (variable("SUITES"), variable("LAB_EXAMPLE"));
    let runtimes = Arc::new(Runtimes::build());

    let mut trials =
        vec![Trial::test("lab listings", move || Ok(check_lab_listings(&lab_example)?))];
    trials.push(Trial::test("extending the language", || Ok(extending::check_chapter()?)));
    let own = Path::new(env!("CARGO_MANIFEST_DIR")).join("testcases");
    // `make test` runs the project's own cases on the engines.
    for (root, ways) in [(&suites, &grading::WAYS[..]), (&own, &[grading::WITH_CLANG])] {
        let entries = fs::read_dir(root).unwrap().map(|entry| entry.unwrap().path());
        for (folder, &way) in entries
            .filter(|path| path.is_dir())
            .flat_map(|folder| ways.iter().map(move |way| (folder.clone(), way)))
        {
            let name = folder.file_name().unwrap().to_string_lossy().into_owned();
            let dialect = match &*name {
                "c" => "c",
                "sysyf" => "sysyf",
                _ if name == "sysy" || *root == suites => "sysy",
                _ => "auto",
            };
            trials.push(Trial::test(format!("toyc test {way} {name}"), move || {
                Ok(grading::check_folder(&folder, dialect, way)?)
            }));
        }
    }
    for shape in FLAT.iter().chain(NESTED) {
        for level in ["-O0", "-O1", "-O2"] {
            let name = format!("full size {level} {}", shape.name);
            trials.push(Trial::test(name, move || Ok(shape.check(shape.size, level)?)));
        }
    }
    let outside =
        find_cases(
            &suites,
            |folder| if folder == "sysyf" { Dialect::SysYF } else { Dialect::SysY },
        );
    for (origin, cases) in
        [("suites", outside), ("own", own_cases()), ("stress", support::stress::cases())]
    {
        for case in cases.into_iter().map(Arc::new) {
            let mut add = |check: &str, run: fn(&Case, &Runtimes) -> Result<(), String>| {
                let (case, runtimes) = (case.clone(), runtimes.clone());
                trials.push(Trial::test(format!("{check} {origin}/{}", case.name), move || {
                    Ok(run(&case, &runtimes)?)
                }));
            };
            add("LLVM 14", |case, _| native::check_with_llvm_14(case));
            add("assembler", assembler::check_assembly);
            add("stages", |case, _| machine_ir::check_stages(case));
            add("waits", |case, _| machine_ir::check_waits(case));
            match origin {
                "own" => add("resume", |case, _| case.check_resuming(&WAYS_TO_RESUME)),
                "stress" => {
                    add("engines", |case, _| case.check_on_both_engines());
                    add("resume", |case, _| case.check_resuming(&[(OptLevel::O1, 12)]));
                }
                _ if case.name.starts_with("large/") => {}
                _ => add("resume", |case, _| {
                    case.check_resuming(&[(OptLevel::O1, 256), (OptLevel::O1, 12)])
                }),
            }
            // The other folders have programs that mean something else in C++, or nothing.
            let is_plain_c =
                case.name.starts_with("plain-c/") && case.source.text().contains("<stdio.h>");
            if case.dialect == Dialect::C || is_plain_c {
                add("gcc", |case, _| c::check_with_gcc(case));
                add("after opt", foreign_ir::check_after_opt);
            }
            if case.name.starts_with("sysy2022/") || case.dialect == Dialect::C {
                add("clang's IR", |case, _| foreign_ir::check_clang(case));
            }
            if case.name.starts_with("bench/") {
                add("LLVM's assembly", |case, _| assembler::check_llvms_assembly(case));
            }
        }
    }

    let corpora = variable("CORPORA");
    trials.extend(c_trials(&corpora.join("c"), &runtimes));
    for case in find_cases(&corpora.join("clang-c"), |_| Dialect::C) {
        let name = format!("clang's IR clang-c/{}", case.name);
        trials.push(Trial::test(name, move || Ok(foreign_ir::check_clang(&case)?)));
    }
    for case in find_cases(&corpora.join("plain-c"), |_| Dialect::C) {
        let (name, runtimes) = (format!("after opt plain-c/{}", case.name), runtimes.clone());
        trials.push(Trial::test(name, move || Ok(foreign_ir::check_after_opt(&case, &runtimes)?)));
    }
    for case in find_cases(&corpora.join("plain-c"), |_| Dialect::default()) {
        let path = corpora.join("plain-c").join(&case.name);
        trials.push(Trial::test(format!("plain C {}", case.name), move || {
            Ok(c::check_plain(&path)?)
        }));
    }
    for case in find_cases(&corpora.join("kernels"), |_| Dialect::C) {
        let (name, runtimes) = (format!("C kernel {}", case.name), runtimes.clone());
        trials.push(Trial::test(name, move || {
            c::check_thoroughly(&case, &runtimes)?;
            if !case.name.ends_with(WRONG_WITH_LLVM) {
                assembler::check_llvms_assembly(&case)?;
            }
            Ok(())
        }));
    }
    trials.extend(card::trials(&variable("MOCK_GPU"), &suites));
    trials.extend(courses::trials(&suites, &corpora));
    trials.extend(own_passes::trials());
    for way in grading::WAYS {
        let folder = corpora.join("ir");
        trials.push(Trial::test(format!("students' IR {way}"), move || {
            Ok(grading::check_folder(&folder, "buaa", way)?)
        }));
    }

    for seed in generator::seeds(CSMITH_SEEDS) {
        trials.push(Trial::ignorable_test(format!("Csmith {seed}"), move || {
            Ok(csmith::check(seed)?)
        }));
    }

    trials.push(Trial::test("Graphviz", || Ok(graphviz::check()?)));
    trials.push(Trial::test("operand forms", || Ok(operands::check()?)));
    trials.push(Trial::test("intrinsics", || Ok(intrinsics::check()?)));
    trials.push(Trial::test("glibc", || Ok(library::check()?)));
    for (level, branches) in [("-O2", "uniform"), ("-O2", "divergent"), ("-O0", "divergent")] {
        trials.push(Trial::test(format!("llc's marks, {branches} {level}"), move || {
            Ok(kernels::check_marks(level, branches == "divergent")?)
        }));
    }

    for seed in generator::seeds(SEEDS) {
        let (own, runtimes) = (runtimes.clone(), runtimes.clone());
        trials.push(Trial::test(format!("generated SysY {seed}"), move || {
            Ok(check_generated(seed, &own)?)
        }));
        trials.push(Trial::test(format!("generated loops {seed}"), move || {
            Ok(check_generated_loops(seed, &runtimes)?)
        }));
    }

    let arguments = Arguments::from_args();
    let conclusion = libtest_mimic::run(&arguments, trials);
    drop(runtimes);
    assert!(
        arguments.list || conclusion.num_passed + conclusion.num_failed > 0,
        "no check has that name"
    );
    conclusion.exit();
}

/// Together, the seeds try every limit on the registers.
fn check_generated(seed: u64, runtimes: &Runtimes) -> Result<(), String> {
    let case = native::case_from_cpp(&generator::program(seed), runtimes)?;
    case.check_on_both_engines()?;
    let level = [OptLevel::O1, OptLevel::O2][seed as usize % 2];
    let mut limits = Options::VGPR_LIMITS.skip((seed % SEEDS) as usize).step_by(SEEDS as usize);
    limits.try_for_each(|limit| case.check_on_engines(&options(level, limit, case.dialect)))
}

fn check_generated_loops(seed: u64, runtimes: &Runtimes) -> Result<(), String> {
    let case = native::case_from_cpp(&generator::loops::program(seed), runtimes)?;
    for max_vgprs in [8, 256] {
        let mut options = options(OptLevel::O3, max_vgprs, case.dialect);
        options.verify_each = seed < THOROUGH_LOOP_SEEDS;
        case.check_on_engines(&options)?;
    }
    if seed >= THOROUGH_LOOP_SEEDS {
        return Ok(());
    }
    native::check_built_by_clang(&case, OptLevel::O3, runtimes)?;
    native::check_with_llvm_14(&case)?;
    machine_ir::check_stages(&case)?;
    machine_ir::check_waits(&case)?;
    assembler::check_assembly(&case, runtimes)
}

fn c_trials(folder: &Path, runtimes: &Arc<Runtimes>) -> Vec<Trial> {
    let (c::Suite { valid, invalid }, own) = (c::read_suite(folder), folder.to_owned());
    let mut trials = vec![Trial::test("invalid C", move || Ok(c::check_invalid(&own, &invalid)?))];
    for program in valid {
        let (name, folder) = (format!("valid C {}", program.files[0]), folder.to_owned());
        trials.push(Trial::test(name, move || Ok(c::check_valid(&folder, &program)?)));
    }
    for seed in generator::seeds(SEEDS) {
        let (own, runtimes) = (runtimes.clone(), runtimes.clone());
        trials.push(Trial::test(format!("generated C {seed}"), move || {
            Ok(c::check_generated(seed, &own)?)
        }));
        trials.push(Trial::test(format!("generated typed loops {seed}"), move || {
            Ok(c::check_generated_loops(seed, &runtimes)?)
        }));
    }
    trials
}

fn check_lab_listings(folder: &Path) -> Result<(), String> {
    let read = |name: &str| {
        fs::read_to_string(folder.join(name)).map_err(|error| format!("{name}: {error}"))
    };
    let source = Source::new("example.c", read("example.c")?);
    for (level, listing) in [(OptLevel::O0, "example.O0.ll"), (OptLevel::O1, "example.O1.ll")] {
        let ir = try_compile(&source, &emitting(Emit::Ir, &options(level, 256, Dialect::SysYF)))?;
        if ir != read(listing)? {
            return Err(format!("this differs from {listing}:\n{ir}"));
        }
    }
    Ok(())
}
