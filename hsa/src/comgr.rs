//! Assembles and links with AMD's code object manager. The numbers are those of `amd_comgr.h`.

use std::ffi::{CString, c_char};
use std::ptr;

use crate::{Handle, Result, Status, check, functions, open};

functions!(Functions {
    amd_comgr_create_data(u32, *mut Handle) -> Status;
    amd_comgr_set_data(Handle, usize, *const u8) -> Status;
    amd_comgr_set_data_name(Handle, *const c_char) -> Status;
    amd_comgr_get_data(Handle, *mut usize, *mut u8) -> Status;
    amd_comgr_release_data(Handle) -> Status;
    amd_comgr_create_data_set(*mut Handle) -> Status;
    amd_comgr_data_set_add(Handle, Handle) -> Status;
    amd_comgr_destroy_data_set(Handle) -> Status;
    amd_comgr_create_action_info(*mut Handle) -> Status;
    amd_comgr_action_info_set_isa_name(Handle, *const c_char) -> Status;
    amd_comgr_action_info_set_logging(Handle, bool) -> Status;
    amd_comgr_destroy_action_info(Handle) -> Status;
    amd_comgr_do_action(u32, Handle, Handle, Handle) -> Status;
    amd_comgr_action_data_get_data(Handle, u32, usize, *mut Handle) -> Status;
    amd_comgr_get_data_metadata(Handle, *mut Handle) -> Status;
    amd_comgr_destroy_metadata(Handle) -> Status;
});

const SOURCE: u32 = 1;
const LOG: u32 = 5;
const EXECUTABLE: u32 = 8;
/// Each version's file, with its numbers for the actions that assemble and link.
const VERSIONS: [(&str, [u32; 2]); 2] =
    [("libamd_comgr.so.3", [8, 7]), ("libamd_comgr.so.2", [10, 9])];

/// The loaded library.
pub struct Comgr {
    call: Functions,
    actions: [u32; 2],
}

impl Comgr {
    /// `None` if it is not installed.
    pub fn open() -> Option<Comgr> {
        let load = |(name, actions)| Some(Comgr { call: Functions::load(open(name)?)?, actions });
        VERSIONS.into_iter().find_map(load)
    }

    /// Turns assembly into a code object for the processor `cpu`, such as `gfx1201`.
    pub fn assemble(&self, text: &str, cpu: &str) -> Result<Vec<u8>> {
        let isa = CString::new(format!("amdgcn-amd-amdhsa--{cpu}")).map_err(|it| it.to_string())?;
        let (call, mut source, mut info, mut sets) = (&self.call, 0, 0, [0; 3]);
        // SAFETY: each handle is made before it is used, and each pointer is to a live value of the
        // right type and length. comgr copies the text and the names.
        unsafe {
            let task = "start its assembler";
            check((call.amd_comgr_create_data)(SOURCE, &mut source), task)?;
            check((call.amd_comgr_set_data)(source, text.len(), text.as_ptr()), task)?;
            check((call.amd_comgr_set_data_name)(source, c"program.s".as_ptr()), task)?;
            for set in &mut sets {
                check((call.amd_comgr_create_data_set)(set), task)?;
            }
            check((call.amd_comgr_data_set_add)(sets[0], source), task)?;
            check((call.amd_comgr_create_action_info)(&mut info), task)?;
            check((call.amd_comgr_action_info_set_logging)(info, true), task)?;
            let named = (call.amd_comgr_action_info_set_isa_name)(info, isa.as_ptr());
            check(named, &format!("assemble for {cpu}"))?;
        }
        let object = self.transform(info, sets);
        // SAFETY: the handles are live, and this is their last use.
        unsafe {
            (call.amd_comgr_release_data)(source);
            (call.amd_comgr_destroy_action_info)(info);
            sets.into_iter().for_each(|set| _ = (call.amd_comgr_destroy_data_set)(set));
        }
        object
    }

    /// Each action reads one of the `sets`, and fills the next.
    fn transform(&self, info: Handle, sets: [Handle; 3]) -> Result<Vec<u8>> {
        for (action, pair) in self.actions.into_iter().zip(sets.windows(2)) {
            // SAFETY: the caller's handles are live.
            let status = unsafe { (self.call.amd_comgr_do_action)(action, info, pair[0], pair[1]) };
            check(status, "assemble the program").map_err(|failure| {
                let log = self.contents(pair[1], LOG).unwrap_or_default();
                format!("{failure}\n{}", String::from_utf8_lossy(&log))
            })?;
        }
        self.contents(sets[2], EXECUTABLE)
    }

    /// The first item of that `kind` in a live set. An executable must have readable metadata.
    fn contents(&self, set: Handle, kind: u32) -> Result<Vec<u8>> {
        let (call, mut data, mut metadata, mut size) = (&self.call, 0, 0, 0);
        // SAFETY: the first call for the data gives the size, and the second writes that many bytes.
        unsafe {
            let task = "read the code object";
            check((call.amd_comgr_action_data_get_data)(set, kind, 0, &mut data), task)?;
            check((call.amd_comgr_get_data)(data, &mut size, ptr::null_mut()), task)?;
            let mut bytes = vec![0; size];
            check((call.amd_comgr_get_data)(data, &mut size, bytes.as_mut_ptr()), task)?;
            if kind == EXECUTABLE {
                check((call.amd_comgr_get_data_metadata)(data, &mut metadata), task)?;
                (call.amd_comgr_destroy_metadata)(metadata);
            }
            (call.amd_comgr_release_data)(data);
            Ok(bytes)
        }
    }
}
