//! `toyc report`: one page that follows a program through the compiler.
//!
//! The page is the files of `page/` around one JSON object, [`Contents`]. All the thinking is done
//! here, the layout of graphs included; the script only shows it, and makes no markup from strings.
//! The playground shows the same object with the same scripts.

mod allocation;
mod assignments;
mod chart;
mod contents;
mod execution;
mod graph;
mod holders;
mod layout;
mod level;
mod listings;
mod machine_listings;
mod memory;
mod rows;
mod stages;
mod values;

pub(crate) use self::contents::{Contents, LEVELS, Part};
pub(crate) use self::execution::{DEFAULT_CACHE_BYTES, Trial};
use crate::pipeline::{Options, Unobserved, read};
use crate::run::Refusal;
use crate::support::source::Source;

/// They share one scope. The playground has the same scripts, and its own in place of the last.
const SCRIPTS: &[&str] = &[
    include_str!("page/dom.js"),
    include_str!("page/place.js"),
    include_str!("page/program.js"),
    include_str!("page/focus.js"),
    include_str!("page/status.js"),
    include_str!("page/theme.js"),
    include_str!("page/links.js"),
    include_str!("page/search.js"),
    include_str!("page/listing.js"),
    include_str!("page/diff.js"),
    include_str!("page/drawing.js"),
    include_str!("page/code-view.js"),
    include_str!("page/passes-view.js"),
    include_str!("page/graph-view.js"),
    include_str!("page/mem2reg-view.js"),
    include_str!("page/registers-view.js"),
    include_str!("page/run-view.js"),
    include_str!("page/lanes-view.js"),
    include_str!("page/allocation-view.js"),
    include_str!("page/frame.js"),
    include_str!("page/report.js"),
];

pub(crate) struct Report {
    pub page: String,
    pub warning: Option<String>,
}

/// `source` is SysY or IR. With a `trial`, the program is run too.
pub(crate) fn report(
    source: &Source,
    options: &Options,
    trial: Option<&Trial<'_>>,
) -> Result<Report, Refusal> {
    let code = read(source, options, &mut Unobserved)?;
    let contents = Contents::new(source, &code, options, &Part::ALL, trial)?;
    let json = serde_json::to_string(&contents).expect("all keys are strings");
    let page = format!(
        include_str!("page/page.html"),
        style = include_str!("page/style.css"),
        // Without a `<`, nothing can end the element that holds the data.
        data = json.replace('<', "\\u003c"),
        script = SCRIPTS.join("\n"),
    );
    Ok(Report { page, warning: contents.warning() })
}
