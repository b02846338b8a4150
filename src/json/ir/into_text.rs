//! Turns the JSON of IR into LLVM assembly.

use rustc_hash::FxHashMap;

use super::{Function, Instruction, Program};
use crate::ir::{BinaryOp, CastOp};
use crate::json::within;

pub(in crate::json) fn to_text(mut program: Program) -> Result<String, String> {
    let globals = program.globals.iter().map(|global| (&*global.name, &*global.ty)).collect();
    let mut lines = std::mem::take(&mut program.preamble);
    lines.extend(program.globals.iter().map(|global| global.text.clone()));
    let mut declarations = program.declarations.iter().peekable();
    for (index, function) in program.functions.iter().enumerate() {
        while let Some(declaration) = declarations.next_if(|it| it.position <= index) {
            lines.push(declaration.text.clone());
        }
        add_function(function, &globals, &mut lines)?;
    }
    lines.extend(declarations.map(|declaration| declaration.text.clone()));
    Ok(lines.join("\n") + "\n")
}

/// The type of each name.
type Types<'a> = FxHashMap<&'a str, &'a str>;

fn add_function(
    function: &Function,
    globals: &Types<'_>,
    lines: &mut Vec<String>,
) -> Result<(), String> {
    let Function { name, result, params, blocks, .. } = function;
    let insts = blocks.iter().flat_map(|block| &block.instructions);
    let results = insts.filter_map(|inst| inst.result.as_deref().zip(inst.ty.as_deref()));
    let locals = params.iter().map(|param| (&*param.name, &*param.ty)).chain(results).collect();
    let scope = Scope { globals, locals, result };

    let params = params.iter().map(|param| format!("{} {}", param.ty, param.name));
    let params = Vec::from_iter(params.chain(function.variadic.then(|| "...".into()))).join(", ");
    let linkage = if function.internal { "internal " } else { "" };
    lines.push(format!("define {linkage}{result} @{name}({params}) {{"));
    for block in blocks {
        lines.push(format!("{}:", bare(&block.name)));
        let ends = |inst: &Instruction| matches!(&*inst.op, "br" | "ret" | "unreachable");
        let end = block.instructions.iter().position(ends);
        for (index, inst) in block.instructions.iter().enumerate() {
            let text = match end.is_some_and(|end| end < index) {
                true => Err("comes after the instruction that ends the block"),
                false => scope.instruction(inst),
            };
            let text = text.map_err(|it| within(name, &block.name, index, &inst.op, it))?;
            lines.push(match &inst.result {
                Some(result) => format!("  {result} = {text}"),
                None => format!("  {text}"),
            });
        }
    }
    lines.push("}".into());
    Ok(())
}

fn bare(block: &str) -> &str {
    block.trim_start_matches('%')
}

struct Scope<'a> {
    globals: &'a Types<'a>,
    locals: Types<'a>,
    result: &'a str,
}

impl<'a> Scope<'a> {
    /// Without its result's name.
    fn instruction(&self, inst: &'a Instruction) -> Result<String, &'static str> {
        let Instruction { op, operands, blocks, .. } = inst;
        let ty = match (&inst.ty, &inst.result) {
            (Some(ty), _) => ty,
            (None, Some(_)) => return Err("has a `result`, so it needs a `type`"),
            (None, None) => "void",
        };
        let typed = |index: usize| format!("{} {}", self.type_of(inst, index), operands[index]);
        let list = |first: usize| Vec::from_iter((first..operands.len()).map(typed)).join(", ");
        let element = || inst.element.as_deref().ok_or("needs an `element`");
        let is_binary = BinaryOp::ALL.iter().any(|it| it.keyword() == op);
        let is_cast = CastOp::ALL.iter().any(|it| it.keyword() == op);
        Ok(match (&**op, &operands[..], &blocks[..]) {
            ("alloca", ..) => {
                let count = operands.first().map(|_| format!(", {}", list(0)));
                let align = inst.align.map(|bytes| format!(", align {bytes}"));
                format!(
                    "alloca {}{}",
                    element()?,
                    String::from_iter(count.into_iter().chain(align))
                )
            }
            ("load", ..) => format!("load {ty}, {}", list(0)),
            ("getelementptr", ..) => format!("{op} {}, {}", element()?, list(0)),
            ("icmp" | "fcmp", [_, rhs], _) => {
                let predicate = inst.predicate.as_ref().ok_or("needs a `predicate`")?;
                format!("{op} {predicate} {}, {rhs}", typed(0))
            }
            (_, [_, rhs], _) if is_binary => format!("{op} {}, {rhs}", typed(0)),
            _ if is_binary || op.ends_with("cmp") => return Err("needs two `operands`"),
            _ if is_cast => format!("{op} {} to {ty}", list(0)),
            ("call", [callee, ..], _) => {
                let signature =
                    inst.signature.as_ref().map_or(String::new(), |it| format!("{it} "));
                format!("call {ty} {signature}{callee}({})", list(1))
            }
            ("phi", [], _) => return Err("has no `operands`: it needs one for each predecessor"),
            ("phi", ..) if operands.len() == blocks.len() => {
                let pair = |(value, from): (_, &String)| format!("[ {value}, %{} ]", bare(from));
                let pairs = Vec::from_iter(operands.iter().zip(blocks).map(pair));
                format!("phi {ty} {}", pairs.join(", "))
            }
            ("phi", ..) => return Err("needs as many `blocks` as `operands`"),
            ("br", [], [target]) => format!("br label %{}", bare(target)),
            ("br", [_], [yes, no]) => {
                format!("br {}, label %{}, label %{}", typed(0), bare(yes), bare(no))
            }
            ("br", ..) => return Err("needs one block and no operand, or two blocks and one"),
            ("ret", [], _) => "ret void".into(),
            _ => format!("{op} {}", list(0)),
        })
    }

    /// A value has the type of its definition. A constant has the one in `types`, which a new
    /// instruction may leave out.
    fn type_of(&self, inst: &'a Instruction, index: usize) -> &'a str {
        let named = |index: usize| {
            let name = inst.operands.get(index)?.as_str();
            let given = inst.types.get(index).map(String::as_str);
            self.locals.get(name).copied().or(given).or(self.globals.get(name).copied())
        };
        let implied = || match (&*inst.op, &*inst.operands[index]) {
            (_, "true" | "false") => Some("i1"),
            ("ret", _) => Some(self.result),
            ("store", _) => named(1)?.strip_suffix('*'),
            ("icmp" | "fcmp", _) => named(1),
            (op, _) if op == "select" || BinaryOp::ALL.iter().any(|it| it.keyword() == op) => {
                inst.ty.as_deref()
            }
            _ => None,
        };
        let is_real = inst.operands[index].starts_with("0x");
        named(index).or_else(implied).unwrap_or(if is_real { "float" } else { "i32" })
    }
}
