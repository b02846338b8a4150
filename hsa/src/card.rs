//! Finds a card, and gives it memory and code. The numbers are those of `hsa.h` and `hsa_ext_amd.h`.

use std::ffi::{CStr, c_char, c_void};
use std::ops::Range;
use std::ptr;
use std::sync::atomic::AtomicU32;

use crate::dispatch::{Event, Queue};
use crate::{Handle, Result, Status, check, functions, open};

type Visitor = unsafe extern "C" fn(Handle, *mut Vec<Handle>) -> Status;
type OnError = unsafe extern "C" fn(Status, *mut Queue, *mut c_void);
type OnEvent = unsafe extern "C" fn(*const Event, *mut c_void) -> Status;

functions!(Functions {
    hsa_init() -> Status;
    hsa_iterate_agents(Visitor, *mut Vec<Handle>) -> Status;
    hsa_agent_get_info(Handle, u32, *mut c_void) -> Status;
    hsa_agent_iterate_regions(Handle, Visitor, *mut Vec<Handle>) -> Status;
    hsa_region_get_info(Handle, u32, *mut u32) -> Status;
    hsa_memory_allocate(Handle, usize, *mut u64) -> Status;
    hsa_memory_copy(u64, *const AtomicU32, usize) -> Status;
    hsa_amd_memory_fill(u64, u32, usize) -> Status;
    hsa_amd_pointer_info(u64, *mut [u32; 16], usize, usize, usize) -> Status;
    hsa_code_object_reader_create_from_memory(*const u8, usize, *mut Handle) -> Status;
    hsa_executable_create_alt(u32, u32, *const c_char, *mut Handle) -> Status;
    hsa_executable_load_agent_code_object(Handle, Handle, Handle, *const c_char, *mut Handle) -> Status;
    hsa_executable_freeze(Handle, *const c_char) -> Status;
    hsa_executable_get_symbol_by_name(Handle, *const c_char, *const Handle, *mut Handle) -> Status;
    hsa_executable_symbol_get_info(Handle, u32, *mut u64) -> Status;
    hsa_amd_register_system_event_handler(OnEvent, *mut c_void) -> Status;
    hsa_queue_create(Handle, u32, u32, OnError, *mut c_void, u32, u32, *mut *mut Queue) -> Status;
    hsa_queue_add_write_index_relaxed(*mut Queue, u64) -> u64;
    hsa_queue_destroy(*mut Queue) -> Status;
    hsa_signal_create(i64, u32, *const Handle, *mut Handle) -> Status;
    hsa_signal_store_screlease(Handle, i64);
    hsa_signal_load_scacquire(Handle) -> i64;
});

const AGENT_NAME: u32 = 0;
const REGION_SEGMENT: u32 = 0;
const REGION_FLAGS: u32 = 1;
const GLOBAL_SEGMENT: u32 = 0;
/// Of the host's memory: each side sees the other's writes while a kernel runs.
const FINE_GRAINED: u32 = 2;
const COARSE_GRAINED: u32 = 4;
const FULL_PROFILE: u32 = 1;
const VARIABLE_ADDRESS: u32 = 21;
const KERNEL_OBJECT: u32 = 22;
const PAGE: u64 = 4096;
/// The runtime packs smaller blocks together.
const OWN_BLOCK: u64 = 4 << 20;

/// Why there is no card to use.
#[derive(Clone, Debug)]
pub enum Missing {
    /// The HSA runtime is not installed.
    Runtime,
    /// It does not start, with this status, as when there is no driver or no permission.
    Driver(u32),
    /// These are the processors of the cards that there are.
    Card(Vec<String>),
}

/// An AMD GPU.
pub struct Card {
    pub(crate) call: Functions,
    pub(crate) agent: Handle,
    name: String,
}

/// A loaded kernel.
pub struct Kernel {
    pub(crate) descriptor: u64,
}

unsafe extern "C" fn collect(handle: Handle, list: *mut Vec<Handle>) -> Status {
    // SAFETY: the runtime hands back the pointer that it was given, during that call.
    unsafe { (*list).push(handle) };
    0
}

impl Card {
    /// The first card whose processor has one of these names.
    pub fn open(wanted: &[&str]) -> std::result::Result<Card, Missing> {
        let call =
            open("libhsa-runtime64.so.1").and_then(Functions::load).ok_or(Missing::Runtime)?;
        let mut agents = Vec::new();
        // SAFETY: the first call takes nothing, and `collect` fits the list that the second gets.
        match unsafe { (call.hsa_init)() } {
            // SAFETY: as above.
            0 => unsafe { (call.hsa_iterate_agents)(collect, &mut agents) },
            status => return Err(Missing::Driver(status)),
        };
        let mut others = Vec::new();
        for agent in agents {
            let mut name = [0u8; 65];
            // SAFETY: an agent's name has 64 bytes.
            unsafe { (call.hsa_agent_get_info)(agent, AGENT_NAME, name.as_mut_ptr().cast()) };
            let name = CStr::from_bytes_until_nul(&name).unwrap_or_default().to_string_lossy();
            if wanted.contains(&&*name) {
                return Ok(Card { call, agent, name: name.into() });
            }
            others.extend(name.starts_with("gfx").then(|| name.into_owned()));
        }
        Err(Missing::Card(others))
    }

    /// That of its processor, such as `gfx1201`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Words of the host's memory, all zero, that the card reaches at the same address.
    pub fn shared_words(&self, count: usize) -> Result<&'static [AtomicU32]> {
        let address = self.allocate(FINE_GRAINED, 4 * count as u64)?;
        let start = ptr::with_exposed_provenance_mut::<AtomicU32>(address as usize);
        // SAFETY: the block is new, aligned and never freed, and others change it only atomically
        // or while this side does not look.
        unsafe {
            start.write_bytes(0, count);
            Ok(std::slice::from_raw_parts(start, count))
        }
    }

    /// Takes `size` bytes of the card's own memory, clears the parts in `zeroed`, and returns the
    /// address. If it can, it leaves the first `gap` bytes out, so that touching them is a fault.
    pub fn memory(&self, size: u64, gap: u64, zeroed: &[Range<u64>]) -> Result<u64> {
        assert!(gap <= size && zeroed.iter().all(|part| gap <= part.start && part.end <= size));
        let block = self.allocate(COARSE_GRAINED, size.max(OWN_BLOCK))?;
        let mut below = (block - gap..block).step_by(PAGE as usize).chain([block - 1]);
        let start = if below.any(|address| self.is_in_use(address)) { block } else { block - gap };
        for part in zeroed.iter().filter(|part| !part.is_empty()) {
            let words = (part.end - part.start) as usize / 4;
            // SAFETY: the part lies in the block.
            let status = unsafe { (self.call.hsa_amd_memory_fill)(start + part.start, 0, words) };
            check(status, "clear the card's memory")?;
        }
        Ok(start)
    }

    fn is_in_use(&self, address: u64) -> bool {
        // The first word gives the room for the answer, and the second gets the kind of memory.
        let mut info = Aligned([0; 16]);
        info.0[0] = size_of_val(&info) as u32;
        // SAFETY: the runtime only looks the address up, and writes no more than it has room for.
        let status = unsafe { (self.call.hsa_amd_pointer_info)(address, &mut info.0, 0, 0, 0) };
        status != 0 || info.0[1] != 0
    }

    fn allocate(&self, kind: u32, size: u64) -> Result<u64> {
        let (call, mut regions, mut address) = (&self.call, Vec::new(), 0);
        let property = |region, which| {
            let mut value = 0;
            // SAFETY: both properties have 32 bits.
            unsafe { (call.hsa_region_get_info)(region, which, &mut value) };
            value
        };
        // SAFETY: `collect` fits the list.
        unsafe { (call.hsa_agent_iterate_regions)(self.agent, collect, &mut regions) };
        let region = regions.into_iter().find(|&region| {
            property(region, REGION_SEGMENT) == GLOBAL_SEGMENT
                && property(region, REGION_FLAGS) & kind != 0
        });
        let region = region.ok_or("the card lacks the kind of memory that toyc needs")?;
        // SAFETY: the region is the agent's, and the result is one address.
        let status = unsafe { (call.hsa_memory_allocate)(region, size as usize, &mut address) };
        check(status, &format!("allocate {} MiB", size.div_ceil(1 << 20))).map(|()| address)
    }

    /// Loads a code object, and gives its 8-byte `variable` the address of `shared`.
    pub fn load(
        &self,
        object: &'static [u8],
        descriptor: &CStr,
        variable: &CStr,
        shared: &[AtomicU32],
    ) -> Result<Kernel> {
        let (call, mut reader, mut executable, mut loaded) = (&self.call, 0, 0, 0);
        let value = self.shared_words(2)?;
        let (task, no_options) = ("load the code object", ptr::null());
        // SAFETY: the object outlives the reader, each handle is made before it is used, both
        // properties of a symbol have 64 bits, and the copy fills one variable of that size.
        unsafe {
            let read = call.hsa_code_object_reader_create_from_memory;
            check(read(object.as_ptr(), object.len(), &mut reader), task)?;
            check(
                (call.hsa_executable_create_alt)(FULL_PROFILE, 0, no_options, &mut executable),
                task,
            )?;
            let load = call.hsa_executable_load_agent_code_object;
            check(load(executable, self.agent, reader, no_options, &mut loaded), task)?;
            check((call.hsa_executable_freeze)(executable, no_options), task)?;

            let address_of = |name: &CStr, property| {
                let (find, mut symbol, mut address) =
                    (call.hsa_executable_get_symbol_by_name, 0, 0);
                check(find(executable, name.as_ptr(), &self.agent, &mut symbol), task)?;
                let status = (call.hsa_executable_symbol_get_info)(symbol, property, &mut address);
                check(status, task).map(|()| address)
            };
            value.as_ptr().cast::<u64>().cast_mut().write(shared.as_ptr().addr() as u64);
            let variable = address_of(variable, VARIABLE_ADDRESS)?;
            check((call.hsa_memory_copy)(variable, value.as_ptr(), 8), task)?;
            Ok(Kernel { descriptor: address_of(descriptor, KERNEL_OBJECT)? })
        }
    }
}

#[repr(C, align(8))]
struct Aligned([u32; 16]);
