//! Prints IR as LLVM assembly, in the lab's style: typed pointers, `%opN` and `labelN`.

mod for_llvm;
mod globals;

use std::fmt::{self, Display, Formatter, from_fn};

use indexmap::IndexSet;

use super::types::ellipsis;
use super::vectors::intrinsics::IntrinsicCall;
use super::{
    BlockId, Callee, CastOp, Function, InstId, InstKind, Module, Name, Type, Value, VectorConstant,
};
use crate::support::text::separated;

const COMMENT_GAP: &str = "                                                ";

impl Display for Module {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.preamble().try_for_each(|line| writeln!(f, "{line}"))?;
        for global in self.globals.values() {
            writeln!(f, "{}", self.display_global(global))?;
        }
        let attributes = self.no_builtins();
        for function in self.functions.values().filter(|function| !function.is_alloca()) {
            FunctionPrinter { module: self, function }.write(f, &attributes)?;
        }
        self.intrinsic_declarations().iter().try_for_each(|line| writeln!(f, "{line}"))
    }
}

impl Module {
    /// The lines before the globals.
    pub fn preamble(&self) -> impl Iterator<Item = String> {
        let layout = self.types.has_structs().then(|| for_llvm::DATA_LAYOUT.into());
        layout.into_iter().chain(self.types.definitions().map(|line| line.to_string()))
    }

    /// In the order of their first calls.
    pub fn intrinsic_declarations(&self) -> IndexSet<String> {
        let mut lines = IndexSet::new();
        for function in self.definitions() {
            for (_, inst) in function.all_insts() {
                if let Some(IntrinsicCall { name, args }) = IntrinsicCall::of(self, function, inst)
                {
                    let params =
                        args.iter().map(|&arg| self.types.display(self.type_of(function, arg)));
                    let result = self.types.display(inst.ty);
                    lines.insert(format!("declare {result} @{name}({})", separated(params, ", ")));
                }
            }
        }
        lines
    }
}

fn write_number(f: &mut Formatter<'_>, number: Value) -> fmt::Result {
    match (number, number.real()) {
        (Value::Bool(value), _) => value.fmt(f),
        // LLVM spells a float as the double of the same value.
        (_, Some(value)) => write!(f, "{:#x}", value.to_bits()),
        _ => number.integer().expect("this is a number").fmt(f),
    }
}

/// Prints the parts of one function.
#[derive(Clone, Copy)]
pub(crate) struct FunctionPrinter<'a> {
    pub module: &'a Module,
    pub function: &'a Function,
}

impl Display for FunctionPrinter<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.write(f, "")
    }
}

impl FunctionPrinter<'_> {
    fn write(&self, f: &mut Formatter<'_>, attributes: &str) -> fmt::Result {
        let (name, Function { params, result, .. }) = (self.function.printed_name(), self.function);
        let (result, rest) = (self.ty(*result), ellipsis(self.function.is_variadic, params.len()));
        if self.function.is_declaration() {
            let params = params.iter().map(|param| {
                let extension = match param.extension {
                    None => "",
                    Some(CastOp::SExt) => " signext",
                    Some(_) => " zeroext",
                };
                from_fn(move |f| write!(f, "{}{extension}", self.ty(param.ty)))
            });
            let params = separated(params, ", ");
            return writeln!(f, "declare {result} @{name}({params}{rest})\n");
        }
        writeln!(f, "{}{attributes} {{", self.head())?;
        for (block, predecessors) in &self.function.cfg().predecessors {
            writeln!(f, "{}", self.block_head(block, predecessors, COMMENT_GAP))?;
            for &id in &self.function.blocks[block].insts {
                f.write_str("  ")?;
                self.write_inst(f, id)?;
                f.write_str("\n")?;
            }
        }
        f.write_str("}\n")
    }

    /// How a definition begins.
    pub fn head(self) -> impl Display {
        let Function { ref params, result, is_internal, is_variadic, .. } = *self.function;
        let (linkage, result) = (if is_internal { "internal " } else { "" }, self.ty(result));
        from_fn(move |f| {
            let (name, rest) = (self.function.printed_name(), ellipsis(is_variadic, params.len()));
            let params = (0..params.len() as u32).map(|index| self.typed(Value::Param(index)));
            write!(f, "define {linkage}{result} @{name}({}{rest})", separated(params, ", "))
        })
    }

    /// The label, and after a `gap` the predecessors.
    pub fn block_head(self, block: BlockId, predecessors: &[BlockId], gap: &str) -> impl Display {
        from_fn(move |f| {
            write!(f, "{}:", self.name("", "label", self.function.blocks[block].name))?;
            let labels = separated(predecessors.iter().map(|&block| self.label(block)), ", ");
            if predecessors.is_empty() { Ok(()) } else { write!(f, "{gap}; preds = {labels}") }
        })
    }

    pub fn inst(self, id: InstId) -> impl Display {
        from_fn(move |f| self.write_inst(f, id))
    }

    fn write_inst(self, f: &mut Formatter<'_>, id: InstId) -> fmt::Result {
        let inst = &self.function.insts[id];
        if inst.ty != Type::VOID {
            write!(f, "{} = ", self.name("%", "op", inst.name))?;
        }
        let ty = self.ty(inst.ty);
        match inst.kind {
            InstKind::Alloca(contents, align) => {
                write!(f, "alloca {}", self.ty(contents))?;
                align.map_or(Ok(()), |align| write!(f, ", align {}", align.bytes()))
            }
            InstKind::Load { address } => write!(f, "load {ty}, {}", self.typed(address)),
            InstKind::Store { value, address } => {
                write!(f, "store {}, {}", self.typed(value), self.typed(address))
            }
            InstKind::Gep { pointee, base, ref indices } => {
                write!(f, "getelementptr {}, {}", self.ty(pointee), self.typed(base))?;
                indices.iter().try_for_each(|&index| write!(f, ", {}", self.typed(index)))
            }
            InstKind::Binary { op, lhs, rhs } => {
                write!(f, "{} {}, {}", op.keyword(), self.typed(lhs), self.value(rhs))
            }
            InstKind::Compare { predicate, lhs, rhs } => {
                write!(f, "{} {}, {}", predicate.keyword(), self.typed(lhs), self.value(rhs))
            }
            InstKind::Cast { op, value } => {
                write!(f, "{} {} to {ty}", op.keyword(), self.typed(value))
            }
            InstKind::Call { callee: Callee::Direct(id), ref args }
                if self.module.functions[id].is_alloca() =>
            {
                write!(f, "alloca i8, {}, align 16", self.typed(args[0]))
            }
            InstKind::Call { callee, ref args } => {
                let callee = match callee {
                    Callee::Direct(id) => Value::Function(id),
                    Callee::Indirect(pointer) => pointer,
                };
                let params = self.variadic_params(callee, args);
                let args = separated(args.iter().map(|&arg| self.typed(arg)), ", ");
                write!(f, "call {ty} {params}{}({args})", self.value(callee))
            }
            InstKind::FNeg(_)
            | InstKind::Freeze(_)
            | InstKind::Select { .. }
            | InstKind::InsertElement { .. }
            | InstKind::ExtractElement { .. } => {
                let mut operands = Vec::new();
                inst.kind.for_each_operand(|value| operands.push(self.typed(value)));
                write!(f, "{} {}", inst.kind.opcode(), separated(operands.iter(), ", "))
            }
            InstKind::Broadcast(vector) => {
                let (vector, len) =
                    (self.typed(vector), self.module.types.lanes(inst.ty).0.unwrap_or(1));
                write!(f, "shufflevector {vector}, {ty} undef, <{len} x i32> zeroinitializer")
            }
            InstKind::Shuffle { vector, order } => {
                write!(f, "shufflevector {}, {ty} undef, {}", self.typed(vector), self.typed(order))
            }
            InstKind::TrailingZeros(_)
            | InstKind::Math { .. }
            | InstKind::Gather { .. }
            | InstKind::Scatter { .. }
            | InstKind::Reduce { .. } => {
                let IntrinsicCall { name, args } =
                    IntrinsicCall::of(self.module, self.function, inst)
                        .expect("these are intrinsics");
                let args = separated(args.iter().map(|&arg| self.typed(arg)), ", ");
                write!(f, "call {ty} @{name}({args})")
            }
            InstKind::Phi(ref incoming) => {
                let pairs = incoming.iter().map(|&(value, from)| {
                    from_fn(move |f| write!(f, "[ {}, {} ]", self.value(value), self.label(from)))
                });
                write!(f, "phi {ty} {}", separated(pairs, ", "))
            }
            InstKind::Jump(target) => write!(f, "br label {}", self.label(target)),
            InstKind::Branch { condition, if_true, if_false } => {
                let (if_true, if_false) = (self.label(if_true), self.label(if_false));
                write!(f, "br {}, label {if_true}, label {if_false}", self.typed(condition))
            }
            InstKind::Return(Some(value)) => write!(f, "ret {}", self.typed(value)),
            InstKind::Return(None) => f.write_str("ret void"),
            InstKind::Unreachable => f.write_str("unreachable"),
        }
    }

    /// A call spells out its callee's parameters only if more arguments may follow them.
    pub fn variadic_params(self, callee: Value, args: &[Value]) -> impl Display {
        let types = &self.module.types;
        let given = || args.iter().map(|&arg| self.module.type_of(self.function, arg));
        let params: Option<Vec<Type>> = match callee {
            Value::Function(id) => Some(&self.module.functions[id])
                .filter(|function| function.is_variadic)
                .map(|function| function.signature().params),
            // A `ptr` does not tell, and on x86-64 a variadic function finds a `double` only if the
            // call is marked.
            _ if types.has_opaque_pointers => (given().any(|ty| ty == Type::DOUBLE)
                && self.module.definitions().any(|function| function.is_variadic))
            .then(|| given().collect()),
            _ => (types.pointee(self.module.type_of(self.function, callee)))
                .and_then(|ty| types.signature(ty).filter(|it| it.is_variadic))
                .map(|signature| signature.params.clone()),
        };
        from_fn(move |f| {
            let Some(params) = &params else { return Ok(()) };
            let listed = separated(params.iter().map(|&ty| self.ty(ty)), ", ");
            write!(f, "({listed}{}) ", ellipsis(true, params.len()))
        })
    }

    fn ty(self, ty: Type) -> impl Display {
        self.module.types.display(ty)
    }

    fn typed(self, value: Value) -> impl Display {
        let ty = self.ty(self.module.type_of(self.function, value));
        from_fn(move |f| write!(f, "{ty} {}", self.value(value)))
    }

    pub fn value(self, value: Value) -> impl Display {
        from_fn(move |f| match value {
            Value::Inst(id) => self.name("%", "op", self.function.insts[id].name).fmt(f),
            Value::Param(index) => {
                self.name("%", "arg", self.function.params[index as usize].name).fmt(f)
            }
            Value::Global(id) => write!(f, "@{}", self.module.globals[id].name),
            Value::Function(id) => write!(f, "@{}", self.module.functions[id].printed_name()),
            Value::Vector(id) => self.write_vector(f, &self.module.vectors[id]),
            Value::Null(_) => f.write_str("null"),
            Value::Undef(_) => f.write_str("undef"),
            number => write_number(f, number),
        })
    }

    fn write_vector(self, f: &mut Formatter<'_>, vector: &VectorConstant) -> fmt::Result {
        match vector.splat() {
            Some(Value::Bool(false) | Value::Int(0) | Value::Float(0)) => {
                f.write_str("zeroinitializer")
            }
            _ => write!(
                f,
                "<{}>",
                separated(vector.lanes.iter().map(|&lane| self.typed(lane)), ", ")
            ),
        }
    }

    pub fn label(self, block: BlockId) -> impl Display {
        self.name("%", "label", self.function.blocks[block].name)
    }

    fn name(self, sigil: &'static str, prefix: &'static str, name: Name) -> impl Display {
        from_fn(move |f| {
            f.write_str(sigil)?;
            match name {
                Name::Number(number) => f.write_str(prefix).and_then(|()| number.fmt(f)),
                Name::Text(index) => f.write_str(&self.function.texts[index as usize]),
                Name::Unnamed => f.write_str("<unnamed>"),
            }
        })
    }
}
