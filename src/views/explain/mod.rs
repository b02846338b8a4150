//! Puts what the passes have recorded into words: for `toyc explain`, and for the page.

pub(crate) mod allocation;
pub(crate) mod assignment;
pub(crate) mod history;
pub(crate) mod lanes;
pub(crate) mod last_use;
pub(crate) mod lines;
pub(crate) mod mem2reg;
pub(crate) mod names;
pub(crate) mod origins;
pub(crate) mod phis;
pub(crate) mod recording;
mod register_names;
mod words;

use std::fmt::{self, from_fn};

use rustc_hash::FxHashMap;

use self::allocation::{Allocation, allocations};
use self::assignment::{Assigned, assignments};
use self::last_use::Slot;
use self::names::Names;
use self::phis::{Phis, phis};
use self::recording::Recording;
use self::words::{Writer, listed};
use crate::backend::events::{Coalescing, Coloring};
use crate::diagnostic::{Diagnostic, Result};
use crate::mir::{FuncId, Function, FunctionPrinter};
use crate::pipeline::{Emit, MARKING, OptLevel, Options, Unobserved, read};
use crate::support::source::Source;
use crate::support::text::{counted, printable};
use crate::{LastUse, ir};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Topic {
    Mem2Reg,
    Lanes,
    /// What the IR passes do to this line of the source.
    Line(u32),
    Phis,
    Allocation,
    Assignment,
    LastUse,
}

pub(crate) struct Request<'a> {
    pub topics: Vec<Topic>,
    /// `None` for all.
    pub function: Option<&'a str>,
    pub has_color: bool,
}

impl Topic {
    pub const OF_THE_BACK_END: [Topic; 4] =
        [Topic::Phis, Topic::Allocation, Topic::Assignment, Topic::LastUse];
}

/// What the back end has done with one function.
pub(crate) struct Backend<'a> {
    pub id: FuncId,
    /// Just after the marking pass.
    pub printer: FunctionPrinter<'a>,
    /// `None` if it had its registers already.
    pub allocation: Option<Allocation<'a>>,
    pub phis: Phis,
    pub assignments: Vec<Assigned>,
    pub slots: Vec<Slot>,
}

pub(crate) fn explain(source: &Source, options: &Options, request: &Request<'_>) -> Result<String> {
    let (code, mut text) = (&read(source, options, &mut Unobserved)?, String::new());
    let record_ir_passes = |level| -> Result<_> {
        let options = Options { level, ..options.for_whole_pipeline(Emit::Ir) };
        let recording = Recording::new(source, code, &options, |_| {})?;
        let functions = recording.first_ir.iter().flat_map(ir::Module::definitions);
        request.check_function(functions.map(|function| &function.name))?;
        Ok((options, recording))
    };
    if request.topics.contains(&Topic::Mem2Reg) {
        let (options, recording) = record_ir_passes(OptLevel::O1)?;
        let names = Names::new(source, &options, &recording);
        text += &request.render(|out| request.write_mem2reg(out, &recording, &names));
    }
    if request.topics.contains(&Topic::Lanes) {
        let (options, recording) = record_ir_passes(OptLevel::O3)?;
        let names = Names::new(source, &options, &recording);
        let mut stories = lanes::stories(&recording, &names);
        stories.retain(|story| request.wants(&story.function));
        text += &request.render(|out| lanes::write(out, &stories, &names));
    }
    for &topic in &request.topics {
        let Topic::Line(line) = topic else { continue };
        let (options, mut snapshots) = (options.for_whole_pipeline(Emit::Ir), Vec::new());
        let recording =
            Recording::new(source, code, &options, |stage| snapshots.push(stage.snapshot()))?;
        let count = source.text().lines().count();
        if !(1..=count).contains(&(line as usize)) {
            let message =
                format!("there is no line {line}: the file has {}", counted(count, "line"));
            return Err(Diagnostic::error(message));
        }
        let names = Names::new(source, &options, &recording);
        text += &request.render(|out| history::write(out, line, &snapshots, &names));
    }
    if request.topics.iter().any(|topic| Topic::OF_THE_BACK_END.contains(topic)) {
        let options =
            Options { stop_after: Some(MARKING.into()), ..options.for_whole_pipeline(Emit::Mir) };
        let recording = Recording::new(source, code, &options, |_| {})?;
        let names = Names::new(source, &options, &recording);
        let mut functions = backends(&recording, &names, options.last_use);
        request.check_function(functions.iter().map(|backend| &backend.printer.function.name))?;
        functions.retain(|backend| request.wants(&backend.printer.function.name));
        text += &request.render(|out| request.write_backend(out, &functions));
    }
    text.pop();
    Ok(text)
}

/// The program's own functions, without the kernel that toyc adds.
pub(crate) fn backends<'a>(
    recording: &'a Recording,
    names: &Names<'_>,
    scope: LastUse,
) -> Vec<Backend<'a>> {
    let Some(module) = &recording.marked else { return Vec::new() };
    let mut allocations: FxHashMap<&str, Allocation<'a>> = allocations(recording, module, names)
        .into_iter()
        .map(|allocation| (allocation.function.name.as_str(), allocation))
        .collect();
    let intervals: FxHashMap<&str, _> = recording
        .markings
        .iter()
        .map(|marking| (marking.function.as_str(), &marking.intervals))
        .collect();
    let coalescing = by_function(&recording.coalescing, |event| match event {
        Coalescing::Start(function) => Some(function),
        _ => None,
    });
    let coloring = by_function(&recording.coloring, |event| match event {
        Coloring::Start(function) => Some(function),
        _ => None,
    });
    let unseen = match scope {
        _ if module.target.cpu.generation() < 12 => "before GFX12 a load cannot carry the mark",
        _ if recording.has_foreign_marks => "the pass that replaces toyc's has left it so",
        LastUse::Off => "`--last-use off` marks nothing",
        LastUse::Spills => "`--last-use spills` looks only at the allocator's slots",
        LastUse::All => "no path leads here",
    };
    let is_own = |(_, function): &(_, &Function)| {
        !function.is_declaration() && (!function.is_kernel || recording.first_ir.is_none())
    };
    let backend = |(id, function): (_, &'a Function)| {
        let (printer, name) = (FunctionPrinter { module, function }, function.name.as_str());
        let allocation = allocations.remove(name);
        let intervals = intervals.get(name).copied();
        let slots = last_use::slots(printer, intervals, allocation.as_ref(), names, unseen);
        let mut backend = Backend {
            id,
            printer,
            allocation,
            phis: Phis::default(),
            assignments: Vec::new(),
            slots,
        };
        if let Some(allocation) = &backend.allocation {
            let banks = &coloring[name];
            backend.phis = phis(coalescing[name][0], banks, module, names);
            backend.assignments =
                assignments(banks, (module, allocation.in_ssa), &allocation.spills, names);
        }
        backend
    };
    module.functions.iter().filter(is_own).map(backend).collect()
}

/// Splits `events` before each one that starts a function, and files the parts under its name.
fn by_function<'a, E>(
    events: &'a [E],
    started: impl Fn(&'a E) -> Option<&'a Function>,
) -> FxHashMap<&'a str, Vec<&'a [E]>> {
    let (mut parts, mut end) = (FxHashMap::<_, Vec<_>>::default(), events.len());
    for (start, event) in events.iter().enumerate().rev() {
        if let Some(function) = started(event) {
            parts.entry(function.name.as_str()).or_default().push(&events[start..end]);
            end = start;
        }
    }
    parts
}

impl Request<'_> {
    /// The helpers that toyc adds to a program are explained only on request.
    fn wants(&self, name: &str) -> bool {
        self.function.map_or(!name.starts_with("toyc."), |wanted| wanted == name)
    }

    fn check_function<'a>(&self, names: impl Iterator<Item = &'a String>) -> Result<()> {
        let names: Vec<String> = names.cloned().collect();
        match self.function {
            _ if names.iter().any(|name| self.wants(name)) => Ok(()),
            None => Err(Diagnostic::error("the program defines no function")),
            Some(name) => {
                Err(Diagnostic::error(format!("there is no function `{}`", printable(name)))
                    .with_help(format!("the functions are: {}", printable(listed(names)))))
            }
        }
    }

    fn render(&self, write: impl Fn(&mut Writer<'_, '_>) -> fmt::Result) -> String {
        from_fn(|f| write(&mut Writer { f, has_color: self.has_color })).to_string()
    }

    fn write_mem2reg(
        &self,
        out: &mut Writer<'_, '_>,
        recording: &Recording,
        names: &Names<'_>,
    ) -> fmt::Result {
        let Some(promotion) = &recording.promotion else { return Ok(()) };
        let stories = mem2reg::stories(promotion, names, |name| self.wants(name));
        for (index, story) in stories.iter().enumerate() {
            let function = &promotion.after.functions[story.function];
            out.title(format_args!("Mem2Reg in {}", function.name))?;
            mem2reg::write(out, &story.steps, index == 0)?;
            out.section("The result")?;
            let result = ir::FunctionPrinter { module: &promotion.after, function }.to_string();
            result.lines().try_for_each(|line| writeln!(out.f, "  {}", printable(line)))?;
            writeln!(out.f)?;
        }
        Ok(())
    }

    fn write_backend(&self, out: &mut Writer<'_, '_>, functions: &[Backend<'_>]) -> fmt::Result {
        for topic in Topic::OF_THE_BACK_END.into_iter().filter(|topic| self.topics.contains(topic))
        {
            let (title, introduction) = match topic {
                Topic::Phis => ("Phis", phis::INTRODUCTION),
                Topic::Allocation => ("Register allocation", allocation::INTRODUCTION),
                Topic::Assignment => ("Registers and interference", assignment::INTRODUCTION),
                _ => ("Last-use marks", last_use::INTRODUCTION),
            };
            for (index, backend) in functions.iter().enumerate() {
                out.title(format_args!("{title} in {}", backend.printer.function.name))?;
                out.introduction((index == 0).then_some(introduction))?;
                backend.write(out, topic)?;
                writeln!(out.f)?;
            }
        }
        Ok(())
    }
}

impl Backend<'_> {
    fn write(&self, out: &mut Writer<'_, '_>, topic: Topic) -> fmt::Result {
        match (topic, &self.allocation) {
            (Topic::LastUse, _) if self.slots.is_empty() => {
                out.line(1, "It has no stack slots, so there is nothing to mark.")
            }
            (Topic::LastUse, _) => {
                self.slots.iter().try_for_each(|slot| slot.write(out, self.printer))
            }
            (_, None) => out.line(1, "It has no virtual registers."),
            (Topic::Phis, _) => self.phis.write(out),
            (Topic::Assignment, _) => assignment::write(out, &self.assignments),
            (_, Some(allocation)) => allocation.write(out),
        }
    }
}
