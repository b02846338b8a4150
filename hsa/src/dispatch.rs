//! Launches a kernel as one work-item, and learns how it ends.

use std::ffi::c_void;
use std::ptr;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};

use crate::{Card, Handle, Kernel, Result, Status, check};

/// The start of `hsa_queue_t`.
#[repr(C)]
pub(crate) struct Queue {
    kind_and_features: [u32; 2],
    packets: *mut Packet,
    doorbell: Handle,
    length: u32,
}

/// `hsa_kernel_dispatch_packet_t`
#[repr(C)]
struct Packet {
    header: AtomicU32,
    body: Body,
}

#[repr(C, packed(4))]
struct Body {
    workgroup_size: [u16; 4],
    grid_size: [u32; 3],
    scratch_bytes: u32,
    group_bytes: u32,
    descriptor: u64,
    arguments: [u64; 2],
    completion: Handle,
}

/// The start of `hsa_amd_event_t`, as it is for a page fault.
#[repr(C)]
pub(crate) struct Event {
    kind: u32,
    agent: Handle,
    address: u64,
}

const PAGE_FAULT: u32 = 0;
const QUEUE_LENGTH: u32 = 64;
const ONE_PRODUCER: u32 = 1;
/// A dispatch of one dimension, with fences of system scope before and after it.
const HEADER: u32 = 2 | 2 << 9 | 2 << 11 | 1 << 16;
const NOT_KNOWN: u32 = u32::MAX;

/// How far a kernel has come.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum State {
    /// It has not ended.
    Running,
    /// It has reached its end.
    Completed,
    /// It has used this address, where it has no memory.
    PageFault(u64),
    /// The queue has been stopped with this status of the runtime.
    Failed(u32),
}

/// The first failure that the runtime has reported, on a thread of its own.
static FAILURE: OnceLock<State> = OnceLock::new();

unsafe extern "C" fn on_error(status: Status, _: *mut Queue, _: *mut c_void) {
    _ = FAILURE.set(State::Failed(status));
}

unsafe extern "C" fn on_event(event: *const Event, _: *mut c_void) -> Status {
    // SAFETY: the runtime passes a whole event, which is at least this large.
    let Event { kind, address, .. } = unsafe { event.read() };
    _ = FAILURE.set(if kind == PAGE_FAULT { State::PageFault(address) } else { State::Failed(1) });
    0
}

/// A kernel that has been launched. Dropping this stops it.
pub struct Dispatch<'a> {
    card: &'a Card,
    queue: *mut Queue,
    completion: Handle,
}

// SAFETY: the runtime's queues and signals may be used from any thread.
unsafe impl Send for Dispatch<'_> {}

impl Card {
    /// Makes a queue, on which nothing runs yet. A process can do so once.
    pub fn prepare(&self) -> Result<Dispatch<'_>> {
        let (call, mut queue, mut completion) = (&self.call, ptr::null_mut(), 0);
        let (task, none) = ("make a queue", ptr::null_mut());
        // SAFETY: the callbacks need no data, and each result is written to a live variable.
        unsafe {
            // Without this, the runtime would abort the process at a page fault.
            check((call.hsa_amd_register_system_event_handler)(on_event, none), task)?;
            check((call.hsa_signal_create)(1, 0, ptr::null(), &mut completion), task)?;
            let (create, length, any) = (call.hsa_queue_create, QUEUE_LENGTH, NOT_KNOWN);
            check(
                create(self.agent, length, ONE_PRODUCER, on_error, none, any, any, &mut queue),
                task,
            )?;
        }
        Ok(Dispatch { card: self, queue, completion })
    }
}

impl Dispatch<'_> {
    /// Starts `kernel`, with so many bytes of stack for each lane.
    pub fn launch(&mut self, kernel: &Kernel, scratch_bytes: u32) {
        let (call, queue) = (&self.card.call, self.queue);
        let body = Body {
            workgroup_size: [1, 1, 1, 0],
            grid_size: [1; 3],
            scratch_bytes,
            group_bytes: 0,
            descriptor: kernel.descriptor,
            arguments: [0; 2],
            completion: self.completion,
        };
        // SAFETY: the queue is live, and the index reserves one of its packets. The card leaves a
        // packet alone until its header is valid, so that is written last.
        unsafe {
            let index = (call.hsa_queue_add_write_index_relaxed)(queue, 1);
            let packet = (*queue).packets.add(index as usize % (*queue).length as usize);
            (&raw mut (*packet).body).write(body);
            (*packet).header.store(HEADER, Ordering::Release);
            (call.hsa_signal_store_screlease)((*queue).doorbell, index as i64);
        }
    }

    /// Does not wait.
    pub fn state(&self) -> State {
        // SAFETY: the signal is never destroyed.
        let value = unsafe { (self.card.call.hsa_signal_load_scacquire)(self.completion) };
        let ordinary = if value == 0 { State::Completed } else { State::Running };
        FAILURE.get().copied().unwrap_or(ordinary)
    }
}

impl Drop for Dispatch<'_> {
    fn drop(&mut self) {
        // SAFETY: the queue is live, and this is its last use.
        unsafe { (self.card.call.hsa_queue_destroy)(self.queue) };
    }
}
