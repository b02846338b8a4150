//! Prepares the heap for a large input.
//!
//! A compilation touches memory once and moves on, and the kernel takes a fault for each new 4 KiB.
//! On a large input that is a third of the time. Huge pages take one fault for each 2 MiB.
//!
//! This is for compiling only. A program that is run may have large arrays that it hardly touches.

use rustix::process::{Resource, getrlimit};

/// A smaller input would leave most of a huge page unused.
const MIN_INPUT_BYTES: usize = 32 << 10;
/// Only the part in use takes memory.
const HEAP_PER_INPUT_BYTE: usize = 256;
const MAX_HEAP_BYTES: usize = 1 << 30;

/// Only advice: if the system declines it, the heap works as before.
pub fn expect_input(bytes: usize) {
    let is_limited = |resource| getrlimit(resource).current.is_some();
    if bytes < MIN_INPUT_BYTES || is_limited(Resource::As) || is_limited(Resource::Data) {
        return;
    }
    use_huge_pages(bytes.saturating_mul(HEAP_PER_INPUT_BYTE).min(MAX_HEAP_BYTES));
}

/// Makes the heap grow by one block, and frees that for the allocations to come.
#[expect(unsafe_code, reason = "measured in docs/performance.md")]
fn use_huge_pages(bytes: usize) {
    // SAFETY: these change only where later blocks come from: from the heap, which never shrinks.
    unsafe {
        libc::mallopt(libc::M_MMAP_MAX, 0);
        libc::mallopt(libc::M_TRIM_THRESHOLD, -1);
    }
    let mut block = Vec::<u8>::new();
    if block.try_reserve_exact(bytes).is_ok() {
        let page = rustix::param::page_size();
        let pages = block.as_mut_ptr().map_addr(|start| start.next_multiple_of(page));
        // SAFETY: the range is inside `block`, and this advice leaves its contents as they are.
        unsafe { libc::madvise(pages.cast(), bytes - 2 * page, libc::MADV_HUGEPAGE) };
    }
}
