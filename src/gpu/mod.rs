//! Runs a program on a real Radeon, through AMD's runtime.
//!
//! [`standalone`] adds to the assembly what hardware needs, and [`assembler`] makes a code object
//! of that. [`launch()`] starts it, and serves the calls that come through the [`mailbox`] with the
//! library of the two engines.

mod assembler;
mod launch;
mod mailbox;
mod standalone;

use serde::{Deserialize, Serialize};
pub(crate) use toyc_hsa::Card;
use toyc_hsa::Missing;

pub(crate) use self::launch::launch;
use crate::exec::Executable;

/// The stubs for these are called by what [`standalone`] adds.
const BEGIN: &str = "__toyc_begin";
const OUT_OF_STACK: &str = "__toyc_out_of_stack";

/// What the launcher must know of a program. The code object holds it as JSON.
#[derive(Default, Serialize, Deserialize)]
struct Manifest {
    /// The version of this structure and of the mailbox. It is the first field, so it can be found.
    toyc_manifest: u32,
    cpu: String,
    /// The functions that the host supplies. A call names one by its place here, counted from 1.
    functions: Vec<String>,
    is_buaa: bool,
    scratch_bytes: u32,
    /// The most that s32 may be at the start of a function.
    scratch_limit: u32,
    /// The size of `__toyc_data`, which the launcher allocates, and the offsets of its landmarks.
    data_bytes: u64,
    landmarks: Vec<(String, std::ops::Range<u64>)>,
}

impl Manifest {
    const VERSION: u32 = 1;

    fn of(object: &[u8]) -> Result<Manifest, &'static str> {
        let start = memchr::memmem::find(object, br#"{"toyc_manifest":"#);
        let mut values =
            serde_json::Deserializer::from_slice(&object[start.unwrap_or(0)..]).into_iter();
        let manifest: Option<Manifest> = values.next().and_then(Result::ok);
        let manifest = manifest.filter(|manifest| manifest.toyc_manifest == Manifest::VERSION);
        manifest.ok_or("this is no code object that this version of toyc can launch")
    }

    fn landmark(&self, name: &str) -> Option<std::ops::Range<u64>> {
        self.landmarks.iter().find(|(own, _)| own == name).map(|(_, place)| place.clone())
    }
}

/// A code object with no undefined symbol, for the processor `cpu`.
pub(crate) fn code_object(executable: &Executable, cpu: &str) -> Result<Vec<u8>, String> {
    assembler::assemble(&standalone::assembly(executable, cpu)?, cpu)
}

/// Fails with what is missing, and what to do about it.
pub(crate) fn find_card() -> Result<Card, String> {
    const OR_SIMULATE: &str = "or leave out `--engine gpu` to use the simulator";
    Card::open(&["gfx1200", "gfx1201"]).map_err(|missing| match missing {
        Missing::Runtime if cfg!(target_feature = "crt-static") => {
            "this toyc is linked statically, so it cannot load ROCm\n\
            help: use one that `cargo install` has built"
                .into()
        }
        Missing::Runtime => format!(
            "ROCm is not installed: there is no libhsa-runtime64.so.1 under ROCM_PATH, in /opt/rocm \
            or among the system's libraries\nhelp: install ROCm 6.3 or later, {OR_SIMULATE}"
        ),
        Missing::Driver(status) => format!(
            "ROCm finds no card (status {status:#x})\nhelp: check that the driver `amdgpu` is loaded \
            and that you may open /dev/kfd, as the group `render` may; {OR_SIMULATE}"
        ),
        Missing::Card(others) if others.is_empty() => format!(
            "ROCm finds no card that it knows\nhelp: an RX 9060 or 9070 needs ROCm 6.3 or later; \
            install that, {OR_SIMULATE}"
        ),
        Missing::Card(others) => format!(
            "the card is a {}, but toyc's code is for gfx1200 and gfx1201\nhelp: use an RX 9060 or \
            9070, {OR_SIMULATE}",
            others.join(" or a ")
        ),
    })
}
