//! Stands in for the card behind a mock driver, which calls [`mock_kfd_execute`] for each dispatch.
//!
//! It knows a kernel only as the runtime has loaded it. llvm-mc turns those bytes back into text,
//! and toyc's simulator runs that, with the mock's memory and with the packet's stack.

use std::cell::Cell;
use std::fmt::Write as _;
use std::io::Write as _;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicI32, AtomicU32, Ordering};

use toyc::{Bus, Executable, Source};

/// What the mock passes.
#[repr(C)]
pub struct Dispatch {
    packet: &'static [u32; 16],
    descriptor: u64,
    scratch_per_lane: u32,
    destroyed: &'static AtomicI32,
    /// Null if the card cannot reach all those bytes.
    memory: extern "C" fn(u64, u64) -> Option<&'static AtomicU32>,
    fault_address: Cell<u64>,
}

const DONE: u32 = 0;
const TRAP: u32 = 1;
const FAULT: u32 = 2;

thread_local! {
    static RECENT_LOADS: Cell<[u64; 2]> = const { Cell::new([0; 2]) };
}

impl Dispatch {
    fn word(&self, address: u64) -> Option<&'static AtomicU32> {
        let word = address.is_multiple_of(4).then(|| (self.memory)(address, 4)).flatten();
        if word.is_none() {
            self.fault_address.set(address.max(1));
        }
        word
    }

    fn at(&self, address: u64) -> u32 {
        self.word(address).expect("the code object is loaded").load(Ordering::Relaxed)
    }

    fn long_at(&self, address: u64) -> u64 {
        u64::from(self.at(address)) | u64::from(self.at(address + 4)) << 32
    }

    /// Where the code starts and ends, by the ELF headers that are loaded in front of it.
    fn code(&self) -> std::ops::Range<u64> {
        let mut pages = (0..=self.descriptor & !4095).rev().step_by(4096);
        let file = pages.find(|&page| self.at(page).to_le_bytes() == *b"\x7fELF").unwrap();
        let mut headers = (file + self.long_at(file + 32)..).step_by(56);
        let is_code = |&header: &u64| self.at(header) == 1 && self.at(header + 4) & 1 == 1;
        let header = headers.find(is_code).unwrap();
        let start = file + self.long_at(header + 16);
        start..start + self.long_at(header + 32)
    }

    fn assembly(&self) -> String {
        let bytes = self.code().step_by(4).flat_map(|address| self.at(address).to_le_bytes());
        let listing = disassemble(&String::from_iter(bytes.map(|byte| format!("{byte} "))));
        let (mut text, mut here) = (String::new(), self.code().start);
        for (line, encoding) in listing.lines().filter_map(|line| line.split_once("; encoding:")) {
            let (line, next) = (line.trim(), here + encoding.split(',').count() as u64);
            let is_relative =
                ["s_branch", "s_cbranch", "s_call"].iter().any(|it| line.starts_with(it));
            let line = match line.rsplit_once(' ') {
                Some((start, words)) if is_relative => {
                    let words = words.parse::<i32>().unwrap() as i16;
                    format!("{start} .L{}", next.wrapping_add_signed(4 * i64::from(words)))
                }
                // The simulator would give this constant no word of its own.
                _ if line.contains("lit(") => line.replace("lit(", "").replace(')', "\ns_nop 0"),
                _ => line.replace("s_code_end", "s_trap 2"),
            };
            _ = writeln!(text, ".L{here}: {line}");
            here = next;
        }
        assert_eq!(here, self.code().end, "llvm-mc knows every instruction");
        let entry = self.descriptor.wrapping_add(self.long_at(self.descriptor + 16));
        let resources = self.at(self.descriptor + 48);
        let (vgprs, denormals) = (8 * (resources % 64 + 1), resources >> 16 & 3);
        assert!(resources >> 31 == 1, "the descriptor asks for forward progress");
        let scratch = self.packet[6].min(self.scratch_per_lane);
        text + &format!(
            ".amdhsa_kernel .L{entry}
            .amdhsa_next_free_vgpr {vgprs}
            .amdhsa_next_free_sgpr 106
            .amdhsa_float_denorm_mode_32 {denormals}
            .amdhsa_enable_private_segment 1
            .amdhsa_private_segment_fixed_size {scratch}
            .end_amdhsa_kernel"
        )
    }
}

fn disassemble(bytes: &str) -> String {
    let mut command = Command::new("llvm-mc-22");
    command.args(["-triple=amdgcn-amd-amdhsa", "-mcpu=gfx1200", "-disassemble", "-show-encoding"]);
    command.env_remove("LD_PRELOAD").stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(bytes.as_bytes()).unwrap();
    String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap()
}

impl Bus for Dispatch {
    fn load(&self, address: u64) -> Option<u32> {
        // Two words that are read in turn are being polled, and the host may need this core.
        let [older, newer] = RECENT_LOADS.get();
        RECENT_LOADS.set([newer, address]);
        if address == older && address.abs_diff(newer) == 4 {
            std::thread::yield_now();
        }
        self.word(address).map(|word| word.load(Ordering::Acquire))
    }

    fn store(&self, address: u64, value: u32) -> Option<()> {
        self.word(address).map(|word| word.store(value, Ordering::Release))
    }

    fn is_stopped(&self) -> bool {
        self.destroyed.load(Ordering::Relaxed) != 0
    }
}

/// Runs one dispatch to its end.
// SAFETY: no other symbol has this name.
#[unsafe(no_mangle)]
pub extern "C" fn mock_kfd_execute(dispatch: &Dispatch) -> u32 {
    let assembly = Source::new("<disassembly>", dispatch.assembly());
    let executable = Executable::load(&assembly);
    let executable =
        executable.unwrap_or_else(|error| panic!("{}", error.render(&assembly, false)));
    match executable.run_on_bus(dispatch.code().start, dispatch) {
        Ok(()) => DONE,
        Err(_) if dispatch.fault_address.get() != 0 => FAULT,
        Err(fault) => {
            if !dispatch.is_stopped() {
                eprintln!("the executor has stopped: {fault}");
            }
            TRAP
        }
    }
}
