//! Runs a code object on the card. This thread serves the program's calls, and may wait for input.
//! So another one watches the kernel, and stops it on every way out.

use std::io::{Read, Write};
use std::ops::Range;
use std::sync::atomic::Ordering::{Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use signal_hook::consts::TERM_SIGNALS;
use toyc_hsa::{Card, Dispatch, State};

use super::mailbox::{self, Mailbox, PULSE};
use super::standalone::FIRST_VARIABLE;
use super::{BEGIN, Manifest, OUT_OF_STACK};
use crate::exec::library::{Caller, Library, Native, Outcome};
use crate::exec::{Cause, Limit, Limits, Run};
use crate::runtime::{
    ARRAY_STACK_SYMBOL, EXIT_SYMBOL, GRANTED_SCRATCH, RECURSION_RESERVE, TOLERATED_BYTES, libc,
};

const BETWEEN_LOOKS: Duration = Duration::from_millis(1);
/// A kernel that is waiting for the host gets so long to end by itself.
const GRACE: Duration = Duration::from_millis(200);
// Statuses of the runtime.
const REFUSED_SCRATCH: u32 = 0x1008;
const TRAPPED: u32 = 0x1016;
const BAD_ADDRESS: [u32; 2] = [41, 43];

/// Returns the run, and the time from the launch to the program's end. Fails if it cannot start.
pub(crate) fn launch(
    card: &Card,
    object: Vec<u8>,
    (input, output): (&mut dyn Read, &mut dyn Write),
    limits: &Limits,
) -> Result<(Run, Duration), String> {
    let manifest = Manifest::of(&object)?;
    if manifest.cpu != card.name() {
        let (own, cpu) = (&manifest.cpu, card.name());
        return Err(format!("this code object is for {own}\nhelp: write it with `-mcpu={cpu}`"));
    }
    let words = card.shared_words(mailbox::WORDS)?;
    let kernel = card.load(object.leak(), c"__toyc_start.kd", c"__toyc_mailbox", words)?;
    let mut dispatch = card.prepare()?;
    // This comes last, so that nothing else is put where the null pointer leads.
    let (base, data) = allocate_data(card, &manifest, limits)?;
    let shared = |(name, place): &(String, Range<u64>)| {
        Some((libc::shared_variable(name)?, base + place.start))
    };
    let variables = Vec::from_iter(manifest.landmarks.iter().filter_map(shared));
    let mut library = Library::new(input, output, limits, manifest.is_buaa, &variables);

    let watch = Watch::new(limits).map_err(|error| error.to_string())?;
    let start = Instant::now();
    let (result, time) = std::thread::scope(|scope| {
        if manifest.scratch_bytes > GRANTED_SCRATCH {
            return (
                Err(Cause::out_of_stack(GRANTED_SCRATCH.into(), "of scratch")),
                Duration::ZERO,
            );
        }
        words[PULSE].store(1, Relaxed);
        dispatch.launch(&kernel, manifest.scratch_bytes);
        scope.spawn(|| watch.until_stopped(dispatch, &words[PULSE], start));
        let mailbox = &mut Mailbox::new(words, &watch.stopped);
        let _serving = Serving(&watch.is_served);
        (serve(mailbox, &manifest, &mut library, base, data), start.elapsed())
    });
    let flushed = library.flush();
    Ok((
        library.finish(result.and_then(|status| flushed.map(|()| status)).map_err(Into::into)),
        time,
    ))
}

/// Returns the address that the program's pointers count from, and the addresses that they may have.
fn allocate_data(
    card: &Card,
    manifest: &Manifest,
    limits: &Limits,
) -> Result<(u64, Range<u64>), String> {
    let (size, first) = (manifest.data_bytes, manifest.landmark(FIRST_VARIABLE));
    // Assembly that toyc has not written keeps its data in the code object.
    let Some(first) = first else { return Ok((0, 1..u64::MAX)) };
    let gap = if limits.skips_checks { 0 } else { first.start.saturating_sub(TOLERATED_BYTES) };
    // Neither the heap nor the reserve for recursion has to start as zeros.
    let heap = manifest.landmark(libc::HEAP).unwrap_or(gap..gap);
    let stack = manifest.landmark(ARRAY_STACK_SYMBOL).unwrap_or(size..size);
    let end =
        if stack.end - stack.start > RECURSION_RESERVE { size - RECURSION_RESERVE } else { size };
    let base = card.memory(size, gap, &[gap..heap.start, heap.end..end])?;
    Ok((base, base + gap..base + size))
}

/// Until the program exits, with its status.
fn serve(
    mailbox: &mut Mailbox<'_>,
    manifest: &Manifest,
    library: &mut Library<'_>,
    base: u64,
    data: Range<u64>,
) -> Result<i32, Cause> {
    let functions =
        Vec::from_iter(manifest.functions.iter().map(|name| (&**name, Native::named(name))));
    loop {
        let mut call = mailbox.receive(base, data.clone())?;
        let result = match functions.get((call.function as usize).wrapping_sub(1)) {
            Some(&(_, Some(native))) => {
                call.expect(native.function.params);
                match library.call(native, &mut call)? {
                    Outcome::Returned(bits) => bits,
                    Outcome::Exited(status) => return Ok(status),
                }
            }
            Some((BEGIN, _)) => {
                library.start(&mut call)?;
                let heap = manifest.landmark(libc::HEAP).zip(manifest.landmark(libc::HEAP_DIRTY));
                if let Some((heap, dirty)) = heap {
                    call.store(base, dirty.start, 4, heap.end - heap.start)?;
                }
                base
            }
            Some((EXIT_SYMBOL, _)) => return Ok(call.first_word() as i32),
            Some((OUT_OF_STACK, _)) if call.first_word() > manifest.scratch_limit => {
                return Err(Cause::out_of_stack(GRANTED_SCRATCH.into(), "of scratch"));
            }
            Some((OUT_OF_STACK, _)) => {
                let stack = manifest.landmark(ARRAY_STACK_SYMBOL).unwrap_or_default();
                return Err(Cause::out_of_stack(stack.end - stack.start, "for local arrays"));
            }
            _ => {
                return Err(Cause::Program(
                    "bad address: the program has overwritten the mailbox".into(),
                ));
            }
        };
        call.finish(result)?;
    }
}

/// Tells the watching thread when the serving one has ended, be it by a panic.
struct Serving<'a>(&'a AtomicBool);

impl Drop for Serving<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

struct Watch {
    max_time: Option<Duration>,
    is_served: AtomicBool,
    /// The signal that has come, such as Ctrl-C's, or 0.
    signal: Arc<AtomicUsize>,
    /// From then on, a signal has its usual effect again.
    is_ending: Arc<AtomicBool>,
    stopped: OnceLock<Cause>,
}

impl Watch {
    fn new(limits: &Limits) -> std::io::Result<Watch> {
        let (signal, is_ending) = (Arc::<AtomicUsize>::default(), Arc::<AtomicBool>::default());
        for &number in TERM_SIGNALS {
            signal_hook::flag::register_conditional_default(number, is_ending.clone())?;
            signal_hook::flag::register_usize(number, signal.clone(), number as usize)?;
        }
        let (is_served, stopped) = Default::default();
        Ok(Watch { max_time: limits.max_time, is_served, signal, is_ending, stopped })
    }

    fn until_stopped(&self, dispatch: Dispatch<'_>, pulse: &AtomicU32, start: Instant) {
        let cause = loop {
            let is_over = self.is_served.load(Relaxed) || self.signal.load(Relaxed) != 0;
            match (dispatch.state(), self.max_time.filter(|&max| start.elapsed() > max)) {
                (State::Running, Some(max)) => {
                    break Cause::Limit(Limit::Time, max.as_millis() as u64);
                }
                (State::Running, None) if !is_over => std::thread::sleep(BETWEEN_LOOKS),
                (state, _) => break Cause::Program(describe(state)),
            }
            pulse.store(pulse.load(Relaxed).wrapping_add(1).max(1), Relaxed);
        };
        pulse.store(0, Release);
        let told = Instant::now();
        while dispatch.state() == State::Running && told.elapsed() < GRACE {
            std::thread::sleep(BETWEEN_LOOKS / 10);
        }
        self.is_ending.store(true, Relaxed);
        drop(dispatch);
        if let signal @ 1.. = self.signal.load(Relaxed) {
            _ = signal_hook::low_level::emulate_default_handler(signal as i32);
        }
        _ = self.stopped.set(cause);
    }
}

fn describe(state: State) -> String {
    const HINT: &str =
        "is outside the program's memory; is it null, or an array index out of range?";
    match state {
        State::Running | State::Completed => {
            "the kernel has ended without reporting its exit".into()
        }
        State::PageFault(address) => format!("bad address: {address:#x} {HINT}"),
        State::Failed(status) if BAD_ADDRESS.contains(&status) => {
            format!("bad address: a pointer {HINT}")
        }
        State::Failed(TRAPPED) => "the program has trapped, as at code marked `unreachable`".into(),
        State::Failed(REFUSED_SCRATCH) => "out of stack: the card cannot spare the scratch".into(),
        State::Failed(status) => format!("the card has stopped the program (status {status:#x})"),
    }
}
