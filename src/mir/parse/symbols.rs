//! The IR module at the top of a MIR file. It is kept as text, and only searched for the functions
//! and the target and, if toyc wrote it, for the layout of memory.

use rustc_hash::FxHashMap;

use super::piece::Piece;
use crate::diagnostic::Result;
use crate::mir::{
    Cpu, DATA_SYMBOL, Data, DataObject, FuncId, Function, GlobalId, INITIAL_VALUES_SYMBOL, Module,
    Target,
};
use crate::runtime::ARRAY_STACK_SYMBOL;
use crate::support::text::is_plain_symbol;

#[derive(Default)]
pub(super) struct Symbols {
    pub functions: FxHashMap<String, FuncId>,
    pub globals: FxHashMap<String, GlobalId>,
}

impl Symbols {
    pub fn function(&mut self, module: &mut Module, name: &str) -> FuncId {
        let declare =
            || module.functions.push(Function { name: name.into(), ..Function::default() });
        *self.functions.entry(name.into()).or_insert_with(declare)
    }
}

pub(super) fn read_ir_module(
    text: Piece<'_>,
    module: &mut Module,
    symbols: &mut Symbols,
) -> Result<()> {
    let mut kept = String::new();
    for line in text.lines().filter(|line| !line.text.starts_with('#')) {
        kept.extend([line.text.trim_end_matches('\n'), "\n"]);
        let line = line.trim();
        match line.first_word().0.text {
            "define" | "declare" => {
                let (header, rest) =
                    line.cut("@").ok_or_else(|| line.expected("a function's name"))?;
                let name = rest.cut("(").map_or(rest, |(name, _)| name).text.trim_matches('"');
                let id = symbols.function(module, name);
                module.functions[id].is_kernel = header.text.contains("amdgpu_kernel");
            }
            "attributes" => read_attributes(line.text, module),
            word if let Some(name) = word.strip_prefix('@') => {
                read_data(name, line.text, &mut module.data, symbols).ok_or_else(|| {
                    line.error("this does not describe toyc's memory as toyc does")
                })?
            }
            _ => {}
        }
    }
    let Data { globals, array_stack, size, .. } = &module.data;
    if globals.values().any(|global| global.address > *array_stack) || array_stack > size {
        return Err(text
            .trim()
            .error(format!("the parts of `@{DATA_SYMBOL}` do not lie within it")));
    }
    module.ir_text = Some(kept);
    Ok(())
}

fn read_attributes(line: &str, module: &mut Module) {
    if let Some(name) = between(line, r#""target-cpu"=""#, "\"") {
        module.target.cpu = Cpu::like(name);
    }
    // LLVM takes the limit as a wish, so in its files the code may exceed it.
    let limit = between(line, r#""amdgpu-num-vgpr"=""#, "\"").and_then(|limit| limit.parse().ok());
    if let Some(limit @ Target::MIN_VGPRS..=Target::ALL_VGPRS) =
        limit.filter(|_| module.data.size > 0)
    {
        module.target.max_vgprs = limit;
    }
}

/// Other globals are of no concern. `None` if the line is one of toyc's, but damaged.
fn read_data(name: &str, line: &str, data: &mut Data, symbols: &mut Symbols) -> Option<()> {
    if name == DATA_SYMBOL {
        data.size = between(line, "[", " x i8]")?.parse().ok()?;
    } else if name == INITIAL_VALUES_SYMBOL {
        let words = between(line, "] [", "]")?.split(',');
        let words = words.map(|word| word.trim().strip_prefix("i32 ")?.parse::<i32>().ok());
        let words = words.collect::<Option<Vec<i32>>>().filter(|words| words.len() % 2 == 0)?;
        data.initial_values =
            words.chunks(2).map(|pair| (pair[0] as u32, pair[1] as u32)).collect();
    } else if let Some(address) = between(line, &format!("@{DATA_SYMBOL}, i64 "), ")") {
        let address = address.parse().ok().filter(|_| is_plain_symbol(name))?;
        if name == ARRAY_STACK_SYMBOL {
            data.array_stack = address;
        } else {
            symbols
                .globals
                .insert(name.into(), data.globals.push(DataObject { name: name.into(), address }));
        }
    }
    Some(())
}

fn between<'a>(text: &'a str, before: &str, after: &str) -> Option<&'a str> {
    Some(text.split_once(before)?.1.split_once(after)?.0)
}
