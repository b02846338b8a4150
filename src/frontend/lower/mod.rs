//! Lowers a checked tree to IR, in the simplest way that works: every variable is an `alloca`,
//! every use of it a `load`, every assignment a `store`. Mem2Reg makes SSA values of them later.
//!
//! The shape is the lab's. A function keeps its result in a slot, and every `return` jumps to one
//! block, `label_ret`. Only constant expressions are folded.

mod assignments;
mod builder;
mod calls;
mod conditions;
mod expressions;
mod link_names;
mod statements;
mod variables;

use self::builder::Builder;
use self::link_names::link_name;
use super::Checked;
use super::ast::{self, Ast, Constant, FunctionId, Item, Scalar, VarId};
use super::check::{Callee, Facts};
use super::format_string::Piece;
use crate::ir::{BlockId, FuncId, Function, InstKind, Module, Name, Param, Type, Value};
use crate::runtime::{Builtin, Dialect, Kind};
use crate::support::id::{SecondaryMap, table_for};
use crate::support::source::{Source, Span};

pub(crate) fn lower(program: &Checked<'_>, source: &Source, dialect: Dialect) -> Module {
    let mut lowering = Lowering::new(program, source, Module::default());
    lowering.declare_runtime(dialect);
    let has_float = |callee: &Callee| matches!(callee, Callee::Putf(pieces) if pieces.contains(&Piece::Argument(Builtin::PutFloat)));
    if dialect == Dialect::SysY && program.facts.callees.values().any(has_float) {
        lowering.add_print_decimal();
    }
    for item in &program.ast.items {
        match *item {
            Item::Variables(vars) => program.ast[vars].iter().for_each(|&var| lowering.global(var)),
            Item::Function(function) => lowering.function(function),
        }
    }
    lowering.module
}

struct Lowering<'a> {
    ast: &'a Ast<'a>,
    facts: &'a Facts,
    source: &'a Source,
    module: Module,
    /// Indexed by [`Builtin`].
    builtins: Vec<FuncId>,
    /// What prints `%f`, if `putfloat` does not.
    print_decimal: Option<FuncId>,
    functions: SecondaryMap<FunctionId, Option<FuncId>>,
    /// Where each variable lives. A scalar constant lives nowhere.
    addresses: SecondaryMap<VarId, Option<Value>>,
    builder: Builder,
    exit: Exit,
    loops: Vec<LoopTargets>,
}

/// How the current function returns.
#[derive(Clone, Copy, Default)]
struct Exit {
    block: BlockId,
    slot: Option<Value>,
}

#[derive(Clone, Copy)]
struct LoopTargets {
    on_continue: BlockId,
    on_break: BlockId,
}

fn scalar_type(scalar: Scalar) -> Type {
    match scalar {
        Scalar::Int => Type::I32,
        Scalar::Float => Type::FLOAT,
    }
}

fn constant_value(constant: Constant) -> Value {
    match constant {
        Constant::Int(value) => Value::Int(value),
        Constant::Float(value) => Value::Float(value.to_bits()),
    }
}

fn zero(ty: Type) -> Value {
    if ty == Type::FLOAT { Value::Float(0) } else { Value::Int(0) }
}

impl<'a> Lowering<'a> {
    fn new(Checked { ast, facts }: &'a Checked<'a>, source: &'a Source, module: Module) -> Self {
        Lowering {
            ast,
            facts,
            source,
            module,
            builtins: Vec::new(),
            print_decimal: None,
            functions: SecondaryMap::new(),
            addresses: table_for(&ast.vars),
            builder: Builder::default(),
            exit: Exit::default(),
            loops: Vec::new(),
        }
    }

    /// The lab's runtime has no timers, so they are declared only for a program that uses them.
    fn declare_runtime(&mut self, dialect: Dialect) {
        let is_timer =
            |callee: &Callee| matches!(callee, Callee::Builtin(builtin) if builtin.is_timer());
        let uses_timers = self.facts.callees.values().any(is_timer);
        for builtin in Builtin::ALL.into_iter().filter(|builtin| uses_timers || !builtin.is_timer())
        {
            let types = &mut self.module.types;
            let mut type_of = |kind| match kind {
                Kind::Int => Type::I32,
                Kind::Float => Type::FLOAT,
                Kind::IntArray => types.pointer_to(Type::I32),
                Kind::FloatArray => types.pointer_to(Type::FLOAT),
            };
            let result = builtin.result().map_or(Type::VOID, &mut type_of);
            let params = builtin
                .params()
                .iter()
                .map(|&kind| Param { ty: type_of(kind), name: Name::Unnamed });
            let (name, params) = (builtin.link_name(dialect).into(), params.collect());
            self.builtins.push(self.module.add_function(Function {
                name,
                params,
                result,
                ..Function::default()
            }));
        }
    }

    fn add_print_decimal(&mut self) {
        let source = Source::new("", include_str!("print_decimal.sy"));
        let helper =
            super::analyze(source.text(), Dialect::SysY, false).expect("the helper is correct");
        let mut lowering = Lowering::new(&helper, &source, std::mem::take(&mut self.module));
        lowering.builtins.clone_from(&self.builtins);
        lowering.function(FunctionId::default());
        let id = lowering.declare(FunctionId::default());
        self.module = lowering.module;

        // It is no part of the user's source, and its name must not clash with theirs.
        let function = &mut self.module.functions[id];
        (function.name, function.span) = ("toyc.print_decimal".into(), Span::default());
        function.insts.values_mut().for_each(|inst| inst.span = Span::default());
        self.print_decimal = Some(id);
    }

    /// A call may need the signature of a definition before its body is done, or begun.
    fn declare(&mut self, id: FunctionId) -> FuncId {
        if let Some(declared) = self.functions[id] {
            return declared;
        }
        let ast::Function { name, result, params, .. } = self.ast.functions[id];
        let signature = Function {
            name: link_name(name.text),
            params: self.ast[params]
                .iter()
                .map(|&var| Param { ty: self.variable_type(var), name: Name::Unnamed })
                .collect(),
            result: result.map_or(Type::VOID, scalar_type),
            span: name.span,
            ..Function::default()
        };
        *self.functions[id].insert(self.module.add_function(signature))
    }

    fn function(&mut self, id: FunctionId) {
        let ast::Function { name, params, body: Some(body), .. } = self.ast.functions[id] else {
            return;
        };
        let declared = self.declare(id);
        let result = self.module.functions[declared].result;
        self.builder = Builder::new(self.module.functions[declared].clone());
        self.builder.function.insts.reserve(self.likely_size(body));

        let block = self.builder.new_block();
        self.builder.place(block);
        self.builder.name(block, "label_ret");
        let slot = (result != Type::VOID).then(|| self.alloca(result, name.span));
        self.exit = Exit { block, slot };
        for (index, &var) in self.ast[params].iter().enumerate() {
            let address = self.allocate(var);
            self.builder.store(Value::Param(index as u32), address, self.ast.vars[var].name.span);
        }
        self.statement(body);

        let end = self.ast.stmts[body].span.end;
        let closing_brace = Span { start: end - 1, end };
        self.leave_function(slot.map(|_| zero(result)), closing_brace);
        self.builder.switch_to(block);
        let value = slot.map(|slot| self.load(slot, closing_brace));
        self.builder.emit(InstKind::Return(value), Type::VOID, closing_brace);
        self.module.functions[declared] = std::mem::take(&mut self.builder).finish();
    }

    /// In instructions. An arena that has to grow is copied.
    fn likely_size(&self, body: ast::StmtId) -> usize {
        const BYTES_PER_INST: usize = 6;
        let by_text = self.ast.stmts[body].span.range().len() / BYTES_PER_INST;
        by_text.min(2 * (self.ast.exprs.len() + self.ast.vars.len()))
    }

    fn leave_function(&mut self, value: Option<Value>, span: Span) {
        if let (Some(value), Some(slot)) = (value, self.exit.slot) {
            self.assign(value, slot, span);
        }
        self.builder.jump(self.exit.block, span);
    }

    fn type_of(&self, value: Value) -> Type {
        self.module.type_of(&self.builder.function, value)
    }

    fn pointee_of(&self, address: Value) -> Type {
        self.module.types.pointee(self.type_of(address)).expect("an address has a pointer type")
    }
}
