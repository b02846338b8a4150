//! Checks the operands of `s_wait_alu` and `s_delay_alu`, which the simulator has no other use for.

use super::Assembler;
use crate::diagnostic::Result;

/// The counters of `s_wait_alu`, each with the number of its values.
const COUNTERS: [(&str, usize); 7] = [
    ("depctr_hold_cnt", 2),
    ("depctr_sa_sdst", 2),
    ("depctr_va_vdst", 16),
    ("depctr_va_sdst", 8),
    ("depctr_va_ssrc", 2),
    ("depctr_va_vcc", 2),
    ("depctr_vm_vsrc", 8),
];
const DEPENDENCIES: &str = "NO_DEP VALU_DEP_1 VALU_DEP_2 VALU_DEP_3 VALU_DEP_4 TRANS32_DEP_1 \
    TRANS32_DEP_2 TRANS32_DEP_3 FMA_ACCUM_CYCLE_1 SALU_CYCLE_1 SALU_CYCLE_2 SALU_CYCLE_3";
const SKIPS: &str = "SAME NEXT SKIP_1 SKIP_2 SKIP_3 SKIP_4";

impl Assembler<'_> {
    pub(super) fn check_hint(&self, mnemonic: &str, arguments: &str) -> Result<()> {
        if !arguments.starts_with(char::is_alphabetic) {
            return self.number_below(arguments, 1 << 16).map(drop);
        }
        let is_delay = mnemonic == "s_delay_alu";
        for field in arguments.split(if is_delay { '|' } else { ' ' }).map(str::trim) {
            let wrong = || self.error(field, format!("`{mnemonic}` has no such field"));
            let (name, value) = field
                .strip_suffix(')')
                .and_then(|field| field.split_once('('))
                .ok_or_else(wrong)?;
            let is_among = |values: &str| values.split(' ').any(|known| known == value);
            let counter = COUNTERS.iter().find(|&&(known, _)| known == name);
            match (is_delay, name, counter) {
                (true, "instid0" | "instid1", _) if is_among(DEPENDENCIES) => {}
                (true, "instskip", _) if is_among(SKIPS) => {}
                (false, _, Some(&(_, limit))) if arguments.matches(name).count() == 1 => {
                    self.number_below(value, limit)?;
                }
                _ => return Err(wrong()),
            }
        }
        Ok(())
    }
}
