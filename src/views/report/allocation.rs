//! Each value's register and interference, and where the phis have gone, linked to the listings.

use serde::Serialize;

use super::listings::Lister;
use super::values::ValueId;
use crate::mir::{FunctionPrinter, VirtReg};
use crate::support::id::SecondaryMap;
use crate::views::explain::assignment::Assigned;
use crate::views::explain::phis::Phis;

#[derive(Serialize)]
pub(super) struct Allocation {
    webs: Vec<Web>,
    #[serde(flatten)]
    phis: Phis,
}

/// A virtual register once the phis are gone.
#[derive(Serialize)]
struct Web {
    #[serde(flatten)]
    assigned: Assigned,
    line: u32,
    /// Those that it holds in turn.
    values: Vec<ValueId>,
    /// The indexes of the phis among them.
    phis: Vec<usize>,
}

/// `printer` has the function as the allocator found it.
pub(super) fn allocation(
    assignments: Vec<Assigned>,
    phis: Phis,
    printer: FunctionPrinter<'_>,
    lister: &mut Lister<'_>,
) -> Allocation {
    let mut members: SecondaryMap<VirtReg, Vec<VirtReg>> = SecondaryMap::new();
    for (member, web) in phis.webs.iter().filter_map(|(member, &web)| Some((member, web?))) {
        members[web].push(member);
    }
    let web = |assigned: Assigned| {
        let (reg, span) = (assigned.reg, assigned.span);
        let members = if members[reg].is_empty() { &[reg][..] } else { &members[reg] };
        let phi = |member| phis.phis.binary_search_by_key(member, |phi| phi.reg).ok();
        Web {
            assigned,
            line: lister.names.line(span),
            values: members
                .iter()
                .filter_map(|&own| lister.value_in(printer, own.into(), span))
                .collect(),
            phis: members.iter().filter_map(phi).collect(),
        }
    };
    Allocation { webs: assignments.into_iter().map(web).collect(), phis }
}
