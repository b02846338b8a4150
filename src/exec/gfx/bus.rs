//! Lets the simulator stand in for a card, with memory that is someone else's.

use std::io;
use std::time::Duration;

use super::machine::Machine;
use super::{Bus, Executable};
use crate::exec::{Fault, Limits};

impl Executable {
    /// Runs code that has no data and no library of its own, as if it lay at `address`.
    #[doc(hidden)]
    pub fn run_on_bus(mut self, address: u64, bus: &dyn Bus) -> Result<(), Fault> {
        let distance = address.wrapping_sub(std::mem::replace(&mut self.0.text_base, address));
        self.0.origins.iter_mut().for_each(|it| it.address = it.address.wrapping_add(distance));
        // With a limit on time, the machine looks up now and then.
        let limits =
            Limits { max_time: Some(Duration::MAX), skips_checks: true, ..Limits::default() };
        let (mut input, mut output) = (io::empty(), io::sink());
        let machine = Machine::new(&self.0, &mut input, &mut output, &limits);
        Machine { bus: Some(bus), ..machine }.run(&limits).0.result.map(drop)
    }
}
