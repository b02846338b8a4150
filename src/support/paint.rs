//! Colours for a terminal. Whether there is one is for the caller to say.

use std::fmt::Display;

pub(crate) use anstyle::Style;
use anstyle::{AnsiColor, Effects};

pub(crate) const PLAIN: Style = Style::new();
pub(crate) const BOLD: Style = PLAIN.effects(Effects::BOLD);
pub(crate) const DIM: Style = PLAIN.effects(Effects::DIMMED);
pub(crate) const RED: Style = AnsiColor::Red.on_default();
pub(crate) const GREEN: Style = AnsiColor::Green.on_default();
pub(crate) const YELLOW: Style = AnsiColor::Yellow.on_default();
pub(crate) const CYAN: Style = AnsiColor::Cyan.on_default();

pub(crate) fn painted(text: impl Display, style: Style, has_color: bool) -> String {
    let style = if has_color { style } else { PLAIN };
    format!("{style}{text}{style:#}")
}
