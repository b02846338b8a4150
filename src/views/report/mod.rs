//! `toyc report`: one page that follows a program through the compiler.
//!
//! The page is the files of `page/` around one JSON object, [`Contents`]. All the thinking is done
//! here, the layout of graphs included; the script only shows it, and makes no markup from strings.

mod chart;
mod contents;
mod execution;
mod graph;
mod holders;
mod layout;
mod level;
mod listings;
mod rows;
mod values;

use self::contents::Contents;
pub(crate) use self::execution::Trial;
use crate::pipeline::Options;
use crate::run::Refusal;
use crate::support::source::Source;

/// In the order in which they need each other.
const SCRIPTS: [&str; 13] = [
    include_str!("page/dom.js"),
    include_str!("page/focus.js"),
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
    include_str!("page/main.js"),
];

pub(crate) struct Report {
    pub page: String,
    /// What has stopped the run, if anything has.
    pub fault: Option<String>,
}

/// `source` is SysY or IR. With a `trial`, the program is run too.
pub(crate) fn report(
    source: &Source,
    options: &Options,
    trial: Option<&Trial<'_>>,
) -> Result<Report, Refusal> {
    let contents = Contents::new(source, options, trial)?;
    let json = serde_json::to_string(&contents).expect("all keys are strings");
    let page = format!(
        include_str!("page/page.html"),
        style = include_str!("page/style.css"),
        // Without a `<`, nothing can end the element that holds the data.
        data = json.replace('<', "\\u003c"),
        script = SCRIPTS.join("\n"),
    );
    Ok(Report { page, fault: contents.run.and_then(|run| run.fault) })
}
