//! How well a pass that is right has done its work.

use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Score {
    /// Of the case's points, above 0 and at most 1.
    pub share: f64,
    pub measures: Vec<Measure>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Measure {
    pub name: String,
    pub yours: u64,
    pub toyc: u64,
}

impl Score {
    /// `part` of `whole`, in whole hundredths.
    pub(super) fn new(part: u64, whole: u64, measures: &[(&str, u64, u64)]) -> Score {
        let hundredths = (100 * u128::from(part)).checked_div(whole.into()).unwrap_or(100);
        let measure =
            |&(name, yours, toyc): &(&str, _, _)| Measure { name: name.into(), yours, toyc };
        Score {
            share: hundredths.clamp(1, 100) as f64 / 100.0,
            measures: measures.iter().map(measure).collect(),
        }
    }

    /// Of two passes, each takes its own share of what the other has left.
    pub(super) fn and(self, other: Score) -> Score {
        Score {
            share: self.share * other.share,
            measures: [self.measures, other.measures].concat(),
        }
    }
}

impl std::fmt::Display for Score {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:.0}%", 100.0 * self.share)?;
        self.measures.iter().enumerate().try_for_each(|(index, Measure { name, yours, toyc })| {
            write!(f, "{} {name} {yours} (toyc {toyc})", if index == 0 { ':' } else { ',' })
        })
    }
}
