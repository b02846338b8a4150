//! toyc beside LLVM 22 and gcc, on any folders of cases in C or in the `sysy` dialect.
//!
//! ```text
//! cargo bench --bench peers -- code|compile|simulator|interpreter PATH...
//! cargo bench --bench peers -- lanes
//! ```

mod chart;
mod code;
mod lanes;
mod speed;
#[path = "../../tests/support/mod.rs"]
mod support;
#[path = "../../src/support/text.rs"]
#[allow(dead_code, reason = "only the chart uses it")]
mod text;

use std::path::PathBuf;
use std::process::ExitCode;

use toyc::Dialect;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

struct Case {
    name: String,
    source: PathBuf,
    text: String,
}

impl Case {
    /// SysY has its library without declaring it.
    fn dialect(&self) -> Dialect {
        let declares = self.text.contains("#include <") || self.text.contains("void putint(int);");
        if declares { Dialect::C } else { Dialect::SysY }
    }

    fn input(&self) -> PathBuf {
        Some(self.source.with_extension("in"))
            .filter(|path| path.exists())
            .unwrap_or("/dev/null".into())
    }
}

fn main() -> ExitCode {
    let arguments: Vec<String> =
        std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let on_cases = |measure: fn(&[Case]) -> Result<()>| measure(&cases(&arguments[1..])?);
    let outcome = match arguments.first().map(String::as_str) {
        Some("code") => on_cases(code::compare),
        Some("compile") => on_cases(speed::compile),
        Some("simulator") => on_cases(speed::simulator),
        Some("interpreter") => on_cases(speed::interpreter),
        Some("lanes") => lanes::compare(),
        _ => {
            Err("expected lanes, or code, compile, simulator or interpreter and then paths".into())
        }
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn cases(paths: &[String]) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for entry in paths.iter().flat_map(|path| walkdir::WalkDir::new(path).sort_by_file_name()) {
        let source = entry?.into_path().canonicalize()?;
        if source.extension().is_some_and(|extension| extension == "sy" || extension == "c") {
            cases.push(Case {
                name: source.file_stem().unwrap_or_default().to_string_lossy().into(),
                text: String::from_utf8_lossy(&std::fs::read(&source)?).into(),
                source,
            });
        }
    }
    if cases.is_empty() { Err("name a folder of cases".into()) } else { Ok(cases) }
}

fn geometric_mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    (values.map(f64::ln).sum::<f64>() / count).exp()
}
