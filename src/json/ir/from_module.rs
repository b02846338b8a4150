//! Writes IR as JSON. Each instruction has the operands that its text has, in that order.

use super::{Block, Declaration, Function, Global, Instruction, Param, Program};
use crate::ir::{
    self, BlockId, Callee, FunctionPrinter, InstId, InstKind, IntrinsicCall, Module, Type, Value,
};
use crate::json::{IR, SourceNames, VERSION, pretty};

pub(crate) fn write(module: &Module, names: &SourceNames) -> String {
    let global = |global: &ir::Global| Global {
        name: format!("@{}", global.name),
        ty: module.types.display(global.pointer_ty).to_string(),
        constant: global.is_constant,
        text: module.display_global(global).to_string(),
    };
    let (mut declared, mut functions) = (Vec::new(), Vec::new());
    for function in module.functions.values().filter(|function| !function.is_alloca()) {
        let printer = FunctionPrinter { module, function };
        match function.is_declaration() {
            true => declared.push((printer.to_string(), functions.len())),
            false => functions.push(Writer { printer, names }.function()),
        }
    }
    declared.extend(module.intrinsic_declarations().into_iter().map(|it| (it, functions.len())));
    let declaration = |(text, position): (String, usize)| {
        let name = text.split_once('@').and_then(|(_, rest)| rest.split('(').next());
        Declaration { name: name.unwrap_or_default().into(), text: text.trim().into(), position }
    };
    pretty(&Program {
        format: IR.into(),
        version: VERSION,
        preamble: module.preamble().collect(),
        globals: module.globals.values().map(global).collect(),
        declarations: declared.into_iter().map(declaration).collect(),
        functions,
    })
}

struct Writer<'a> {
    printer: FunctionPrinter<'a>,
    names: &'a SourceNames,
}

impl Writer<'_> {
    fn function(&self) -> Function {
        let function = self.printer.function;
        let cfg = function.cfg();
        let param = |(param, index): (&ir::Param, u32)| Param {
            name: self.value(Value::Param(index)),
            ty: self.ty(param.ty),
            variable: self.names.of_value(function, Value::Param(index)),
        };
        let block = |id: BlockId| Block {
            name: self.label(id),
            predecessors: cfg.predecessors[id].iter().map(|&it| self.label(it)).collect(),
            successors: cfg.successors[id].iter().map(|&it| self.label(it)).collect(),
            instructions: function.insts_of(id).map(|(id, _)| self.instruction(id)).collect(),
        };
        Function {
            name: function.printed_name().to_string(),
            result: self.ty(function.result),
            internal: function.is_internal,
            variadic: function.is_variadic,
            params: function.params.iter().zip(0..).map(param).collect(),
            blocks: function.blocks.keys().map(block).collect(),
        }
    }

    fn instruction(&self, id: InstId) -> Instruction {
        let FunctionPrinter { module, function } = self.printer;
        let inst = &function.insts[id];
        let has_result = inst.ty != Type::VOID;
        let mut json = Instruction {
            op: inst.kind.opcode().into(),
            result: has_result.then(|| self.value(Value::Inst(id))),
            ty: has_result.then(|| self.ty(inst.ty)),
            blocks: inst.kind.successors().iter().map(|&block| self.label(block)).collect(),
            variable: self.names.of_value(function, Value::Inst(id)),
            line: self.names.line(inst.span),
            ..Instruction::default()
        };
        let mut values = Vec::new();
        inst.kind.for_each_operand(|value| values.push(value));
        match inst.kind {
            InstKind::Alloca(contents, align) => {
                json.element = Some(self.ty(contents));
                json.align = align.map(|align| align.bytes());
            }
            InstKind::Gep { pointee, .. } => json.element = Some(self.ty(pointee)),
            InstKind::Compare { predicate, .. } => {
                json.predicate = predicate.keyword().split_once(' ').map(|(_, it)| it.into());
            }
            InstKind::Phi(ref incoming) => {
                json.blocks = incoming.iter().map(|&(_, from)| self.label(from)).collect();
            }
            InstKind::Call { callee: Callee::Direct(id), .. }
                if module.functions[id].is_alloca() =>
            {
                (json.op, json.element, json.align) =
                    ("alloca".into(), Some("i8".into()), Some(16));
            }
            InstKind::Call { callee, ref args } => {
                let callee = match callee {
                    Callee::Direct(id) => Value::Function(id),
                    Callee::Indirect(pointer) => pointer,
                };
                let params = self.printer.variadic_params(callee, args).to_string();
                json.signature = (!params.is_empty()).then(|| params.trim_end().into());
                values = [callee].into_iter().chain(args.iter().copied()).collect();
            }
            InstKind::Broadcast(_) => values.push(Value::Undef(inst.ty)),
            InstKind::Shuffle { .. } => values.insert(1, Value::Undef(inst.ty)),
            _ if let Some(call) = IntrinsicCall::of(module, function, inst) => {
                (json.operands, json.types) = (vec![format!("@{}", call.name)], vec!["ptr".into()]);
                values = call.args.to_vec();
            }
            _ => {}
        }
        for value in values {
            json.operands.push(self.value(value));
            json.types.push(self.ty(module.type_of(function, value)));
            json.uses.extend((!value.is_constant()).then(|| self.value(value)));
        }
        if let InstKind::Broadcast(_) = inst.kind {
            json.operands.push("zeroinitializer".into());
            json.types.push(format!("<{} x i32>", module.types.lanes(inst.ty).0.unwrap_or(1)));
        }
        json
    }

    fn value(&self, value: Value) -> String {
        self.printer.value(value).to_string()
    }

    fn ty(&self, ty: Type) -> String {
        self.printer.module.types.display(ty).to_string()
    }

    fn label(&self, block: BlockId) -> String {
        self.printer.label(block).to_string().split_off(1)
    }
}
