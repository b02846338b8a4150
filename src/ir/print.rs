//! Prints IR as LLVM assembly, in the lab's style: typed pointers, `%opN` and `labelN`.

use std::fmt::{self, Display, Formatter, from_fn};

use indexmap::IndexSet;

use super::intrinsics::IntrinsicCall;
use super::{
    BlockId, Function, Global, InstId, InstKind, Module, Name, Type, TypeKind, Value,
    VectorConstant,
};
use crate::support::text::separated;

impl Display for Module {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for global in self.globals.values() {
            writeln!(f, "{}", self.display_global(global))?;
        }
        for function in self.functions.values() {
            FunctionPrinter { module: self, function }.fmt(f)?;
        }
        self.intrinsic_declarations().iter().try_for_each(|line| writeln!(f, "{line}"))
    }
}

/// LLVM's array constants name every element, so a longer run of zeros needs another form.
const MAX_LISTED_ZEROS: u64 = 4096;

impl Module {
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

    pub fn display_global(&self, global: &Global) -> impl Display {
        from_fn(move |f| {
            let zeros = self.types.scalar_count(global.ty) - global.nonzero.len() as u64;
            let keyword = if global.is_constant { "constant" } else { "global" };
            if !global.nonzero.is_empty() && zeros > MAX_LISTED_ZEROS {
                return self.write_sparse_global(f, global, keyword);
            }
            write!(f, "@{} = {keyword} ", global.name)?;
            self.write_constant(f, global.ty, 0, &global.nonzero)
        })
    }

    /// Writes the constant of type `ty` that starts at scalar number `first`.
    fn write_constant(
        &self,
        f: &mut Formatter<'_>,
        ty: Type,
        first: u64,
        nonzero: &[(u32, u32)],
    ) -> fmt::Result {
        write!(f, "{} ", self.types.display(ty))?;
        match (self.types.kind(ty), nonzero) {
            (_, []) => f.write_str("zeroinitializer"),
            (TypeKind::Array { len, element }, _) => {
                let stride = self.types.scalar_count(element);
                let before = |end| nonzero.partition_point(|&(index, _)| u64::from(index) < end);
                let elements = (0..u64::from(len)).map(|i| {
                    let start = first + i * stride;
                    let part = &nonzero[before(start)..before(start + stride)];
                    from_fn(move |f| match part {
                        [] if self.types.element(element).is_none() => write_scalar(f, element, 0),
                        _ => self.write_constant(f, element, start, part),
                    })
                });
                write!(f, "[{}]", separated(elements, ", "))
            }
            (_, [(_, bits), ..]) => write_bits(f, ty, *bits),
        }
    }

    /// Writes a mostly zero array as a packed structure of values and gaps, and gives that the
    /// array's name and type through an alias.
    fn write_sparse_global(
        &self,
        f: &mut Formatter<'_>,
        global: &Global,
        keyword: &str,
    ) -> fmt::Result {
        let scalar = self.types.scalar(global.ty);
        let (mut types, mut values) = (Vec::new(), Vec::new());
        let mut next = 0;
        let listed = global.nonzero.iter().map(|&(index, bits)| (u64::from(index), Some(bits)));
        for (index, bits) in listed.chain([(self.types.scalar_count(global.ty), None)]) {
            if index > next {
                let gap = format!("[{} x {}]", index - next, self.types.display(scalar));
                values.push(format!("{gap} zeroinitializer"));
                types.push(gap);
            }
            if let Some(bits) = bits {
                types.push(self.types.display(scalar).to_string());
                values.push(from_fn(|f| write_scalar(f, scalar, bits)).to_string());
            }
            next = index + 1;
        }
        let (name, ty) = (&global.name, self.types.display(global.ty));
        let packed = format!("<{{ {} }}>", types.join(", "));
        writeln!(f, "@{name}.data = {keyword} {packed} <{{ {} }}>, align 16", values.join(", "))?;
        if self.types.has_opaque_pointers {
            return write!(f, "@{name} = alias {ty}, ptr @{name}.data");
        }
        write!(f, "@{name} = alias {ty}, {ty}* bitcast ({packed}* @{name}.data to {ty}*)")
    }
}

fn write_scalar(f: &mut Formatter<'_>, ty: Type, bits: u32) -> fmt::Result {
    f.write_str(if ty == Type::FLOAT { "float " } else { "i32 " })?;
    write_bits(f, ty, bits)
}

fn write_bits(f: &mut Formatter<'_>, ty: Type, bits: u32) -> fmt::Result {
    if ty == Type::FLOAT {
        // LLVM spells a float as the double of the same value.
        write!(f, "{:#x}", f64::from(f32::from_bits(bits)).to_bits())
    } else {
        (bits as i32).fmt(f)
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
        let Function { name, params, result, .. } = self.function;
        let result = self.ty(*result);
        if self.function.is_declaration() {
            let params = separated(params.iter().map(|param| self.ty(param.ty)), ", ");
            return writeln!(f, "declare {result} @{name}({params})\n");
        }
        let params = (0..params.len() as u32).map(|index| self.typed(Value::Param(index)));
        writeln!(f, "define {result} @{name}({}) {{", separated(params, ", "))?;
        for (block, predecessors) in &self.function.cfg().predecessors {
            write!(f, "{}:", self.name("label", self.function.blocks[block].name))?;
            if !predecessors.is_empty() {
                let labels = predecessors.iter().map(|&block| self.label(block));
                write!(f, "{:48}; preds = {}", "", separated(labels, ", "))?;
            }
            f.write_str("\n")?;
            for &id in &self.function.blocks[block].insts {
                f.write_str("  ")?;
                self.write_inst(f, id)?;
                f.write_str("\n")?;
            }
        }
        f.write_str("}\n")
    }
}

impl FunctionPrinter<'_> {
    pub fn write_inst(self, f: &mut Formatter<'_>, id: InstId) -> fmt::Result {
        let inst = &self.function.insts[id];
        if inst.ty != Type::VOID {
            write!(f, "%{} = ", self.name("op", inst.name))?;
        }
        let ty = self.ty(inst.ty);
        match inst.kind {
            InstKind::Alloca(contents) => write!(f, "alloca {}", self.ty(contents)),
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
            InstKind::FNeg(value) => write!(f, "fneg {}", self.typed(value)),
            InstKind::Compare { predicate, lhs, rhs } => {
                write!(f, "{} {}, {}", predicate.keyword(), self.typed(lhs), self.value(rhs))
            }
            InstKind::Cast { op, value } => {
                write!(f, "{} {} to {ty}", op.keyword(), self.typed(value))
            }
            InstKind::Select { condition, if_true, if_false } => {
                let operands =
                    [condition, if_true, if_false].into_iter().map(|value| self.typed(value));
                write!(f, "select {}", separated(operands, ", "))
            }
            InstKind::Call { callee, ref args } => {
                let args = separated(args.iter().map(|&arg| self.typed(arg)), ", ");
                write!(f, "call {ty} @{}({args})", self.module.functions[callee].name)
            }
            InstKind::Freeze(value) => write!(f, "freeze {}", self.typed(value)),
            InstKind::InsertElement { vector, element, index } => {
                let operands = [vector, element, index].into_iter().map(|value| self.typed(value));
                write!(f, "insertelement {}", separated(operands, ", "))
            }
            InstKind::ExtractElement { vector, index } => {
                write!(f, "extractelement {}, {}", self.typed(vector), self.typed(index))
            }
            InstKind::Broadcast(vector) => {
                let (vector, len) = (self.typed(vector), self.module.types.scalar_count(inst.ty));
                write!(f, "shufflevector {vector}, {ty} undef, <{len} x i32> zeroinitializer")
            }
            InstKind::TrailingZeros(_)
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

    fn ty(self, ty: Type) -> impl Display {
        self.module.types.display(ty)
    }

    fn typed(self, value: Value) -> impl Display {
        let ty = self.ty(self.module.type_of(self.function, value));
        from_fn(move |f| write!(f, "{ty} {}", self.value(value)))
    }

    pub fn value(self, value: Value) -> impl Display {
        from_fn(move |f| match value {
            Value::Inst(id) => write!(f, "%{}", self.name("op", self.function.insts[id].name)),
            Value::Param(index) => {
                write!(f, "%{}", self.name("arg", self.function.params[index as usize].name))
            }
            Value::Global(id) => write!(f, "@{}", self.module.globals[id].name),
            Value::Bool(value) => value.fmt(f),
            Value::Int(value) => value.fmt(f),
            Value::Float(bits) => write_bits(f, Type::FLOAT, bits),
            Value::Double(id) => write!(f, "{:#x}", self.module.doubles[id].to_bits()),
            Value::Vector(id) => self.write_vector(f, &self.module.vectors[id]),
            Value::Undef(_) => f.write_str("undef"),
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
        from_fn(move |f| write!(f, "%{}", self.name("label", self.function.blocks[block].name)))
    }

    fn name(self, prefix: &'static str, name: Name) -> impl Display {
        from_fn(move |f| match name {
            Name::Number(number) => write!(f, "{prefix}{number}"),
            Name::Text(index) => f.write_str(&self.function.texts[index as usize]),
            Name::Unnamed => f.write_str("<unnamed>"),
        })
    }
}
