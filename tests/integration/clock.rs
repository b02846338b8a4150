//! Every time that toyc tells comes from the clock that it is given.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use toyc::{Clock, Dialect, Executable, Interpreter, Limit, Limits, Options, Source};

/// Each reading is an hour after the one before.
macro_rules! hourly_clock {
    () => {{
        static HOURS: AtomicU64 = AtomicU64::new(0);
        Clock::new(|| Duration::from_hours(HOURS.fetch_add(1, Ordering::Relaxed)))
    }};
}

#[test]
fn for_limits_and_timers() {
    let source = Source::new("a.c", "int main() { starttime(); stoptime(); while (1) {} }");
    let mut options = Options::default();
    options.dialect = Dialect::SysY;
    let mut limits = Limits::default();
    (limits.clock, limits.max_time) = (hourly_clock!(), Some(Duration::from_hours(20)));
    limits.max_steps = Some(10_000_000);

    let assembly = Source::new("a.s", toyc::compile(&source, &options).unwrap());
    let (input, output) = (&mut std::io::empty(), &mut std::io::sink());
    for run in [
        Executable::load(&assembly).unwrap().run(input, output, &limits),
        Interpreter::load(&source, &options).unwrap().run(input, output, &limits),
    ] {
        assert_eq!(run.result.unwrap_err().limit(), Some(Limit::Time));
        assert!(run.timer_report.ends_with("H-0M-0S-0us\n"), "{}", run.timer_report);
        assert!(!run.timer_report.contains(" 0H"), "{}", run.timer_report);
    }
}

#[test]
fn for_passes() {
    let (mut options, mut log) = (Options::default(), Vec::new());
    (options.clock, options.time_passes) = (hourly_clock!(), true);
    toyc::compile_with_log(&Source::new("a.c", "int main() {}"), &options, &mut log).unwrap();
    let log = String::from_utf8(log).unwrap();
    assert!(
        log.lines().any(|line| line.starts_with("3600000.000 ms") && line.ends_with("isel")),
        "{log}"
    );
}
