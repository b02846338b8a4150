//! Makes calls fit their callees. In C, what one file believes of a function need not be what
//! another defines, and on a real machine small differences do no harm.

use rustc_hash::FxHashMap;

use super::{
    Builder, Callee, CastOp, FuncId, Function, Inst, InstId, InstKind, Module, Name, Param,
    Signature, Type, Value,
};
use crate::runtime::{CType, LibraryFunction};
use crate::support::id::EntityRef;
use crate::support::source::Span;

/// It is given the caller, the callee and the arguments that have parameters.
type Further = fn(&Module, &Function, FuncId, &[Value]) -> Vec<Option<Type>>;

impl Module {
    /// A declaration with the function's true type.
    pub fn library_declaration(&mut self, known: &LibraryFunction) -> Function {
        let bytes = self.types.pointer_to(Type::I8);
        let ty = |ty: CType| match ty {
            CType::Int => Type::I32,
            CType::Long => Type::I64,
            CType::Float => Type::FLOAT,
            CType::Double => Type::DOUBLE,
            CType::Pointer => bytes,
        };
        let params = known.params.iter().map(|&param| ty(param)).collect();
        let signature = Signature {
            result: known.result.map_or(Type::VOID, ty),
            params,
            is_variadic: known.is_variadic,
        };
        Function::declared(known.name, &signature)
    }

    /// Turns each call through a pointer into a call of a *dispatcher*, which takes the pointer as
    /// one more argument. `write` gives the body of one, from that pointer and the other arguments.
    pub fn dispatch_calls(&mut self, name: &str, write: impl Fn(Builder<'_>, Value, Vec<Value>)) {
        let (bytes, mut dispatchers) = (self.types.pointer_to(Type::I8), FxHashMap::default());
        for id in self.definition_ids() {
            let calls = self.functions[id].all_insts().filter(|(_, inst)| inst.kind.is_call());
            let indirect = calls.filter(|(_, inst)| inst.kind.callee().is_none());
            for call in Vec::from_iter(indirect.map(|(call, _)| call)) {
                let (caller, mut args) = (&self.functions[id], Vec::new());
                caller.insts[call].kind.for_each_operand(|value| args.push(value));
                // A dispatcher has a case for every target, so one for each type of pointer would be too many.
                let plain = |ty| if self.types.is_pointer(ty) { bytes } else { ty };
                let params = args.iter().map(|&arg| plain(self.type_of(caller, arg))).collect();
                let signature =
                    Signature { result: plain(caller.insts[call].ty), params, is_variadic: false };
                let callee = *dispatchers.entry(signature).or_insert_with_key(|signature| {
                    self.add_helper(name, signature, |out, mut params| {
                        let pointer = params.pop().expect("the pointer is the last operand");
                        write(out, pointer, params)
                    })
                });
                self.functions[id].insts[call].kind =
                    InstKind::Call { callee: Callee::Direct(callee), args };
            }
        }
        if !dispatchers.is_empty() {
            self.make_names_distinct();
            self.fit_calls();
        }
    }

    /// Adds a function that other files cannot see. `write` is given its entry block and its parameters.
    fn add_helper(
        &mut self,
        name: &str,
        signature: &Signature,
        write: impl FnOnce(Builder<'_>, Vec<Value>),
    ) -> FuncId {
        let mut function = Function { is_internal: true, ..Function::declared(name, signature) };
        let entry = function.new_block(InstKind::Unreachable, Span::default());
        let params = (0..signature.params.len() as u32).map(Value::Param).collect();
        write(Builder::before_exit(self, &mut function, entry), params);
        self.add_function(function)
    }

    /// Converts the arguments and results of the calls that name their callees.
    pub fn fit_calls(&mut self) {
        self.fit_calls_with(|_, _, _, _| Vec::new())
    }

    /// Also converts the integers and pointers that are passed for `...`, to the types that `further` gives.
    pub fn fit_calls_with(&mut self, further: Further) {
        let signatures: Vec<Signature> = self.functions.values().map(Function::signature).collect();
        self.each_function(|module, _, function| {
            Builder::rewrite_all(module, function, |out, id| {
                out.fit_call(id, &signatures, further);
                true
            })
        });
    }
}

impl Param {
    pub fn new(ty: Type) -> Param {
        Param { ty, name: Name::Unnamed, extension: None, origin: Default::default() }
    }
}

impl Signature {
    /// Whether a call may pass values of the types `args`, and expect the type `result`.
    pub fn takes(&self, args: impl Iterator<Item = Type>, result: Type) -> bool {
        let fixed = args.take(if self.is_variadic { self.params.len() } else { usize::MAX });
        result == self.result && fixed.eq(self.params.iter().copied())
    }
}

impl Function {
    /// What stands between the name and [`Function::by_address`] in the text of the IR.
    pub const BY_ADDRESS: &str = ".byaddress";

    /// For [`Function::by_address`]. The parameters beyond its last bit share that.
    pub fn param_bit(index: usize, is_set: bool) -> u64 {
        u64::from(is_set) << index.min(63)
    }

    pub fn declared(name: &str, Signature { result, params, is_variadic }: &Signature) -> Function {
        let params = params.iter().copied().map(Param::new).collect();
        Function {
            name: name.into(),
            params,
            result: *result,
            is_variadic: *is_variadic,
            ..Function::default()
        }
    }
}

impl Builder<'_> {
    fn fit_call(&mut self, call: InstId, signatures: &[Signature], further: Further) {
        let Inst { ref kind, ty, .. } = self.function.insts[call];
        let InstKind::Call {
            callee: Callee::Direct(id) | Callee::Indirect(Value::Function(id)),
            ref args,
        } = *kind
        else {
            return;
        };
        let (Signature { result, params, is_variadic }, mut args) =
            (&signatures[id.index()], args.clone());
        let count = if *is_variadic { args.len().max(params.len()) } else { params.len() };
        args.resize(count, Value::Int(0));
        for (arg, &param) in args.iter_mut().zip(params) {
            *arg = self.fitted(*arg, param);
        }
        let (fixed, rest) = args.split_at_mut(params.len());
        for (arg, wanted) in rest.iter_mut().zip(further(self.module, self.function, id, fixed)) {
            let is_float = self.type_of(*arg).is_float();
            *arg = wanted.filter(|_| !is_float).map_or(*arg, |ty| self.fitted(*arg, ty));
        }
        if ty == Type::VOID || ty == *result {
            self.function.insts[call].ty = *result;
            self.function.insts[call].kind = InstKind::Call { callee: Callee::Direct(id), args };
        } else {
            // The old instruction keeps its users, and becomes a copy of the converted result.
            let returned = self.call(id, args, *result);
            self.function.insts[call].kind = InstKind::Freeze(self.fitted(returned, ty));
        }
    }

    /// Integers and pointers share registers, and floats have their own. Across that line, and from
    /// `void`, nothing arrives.
    fn fitted(&mut self, value: Value, to: Type) -> Value {
        let (types, from) = (&self.module.types, self.type_of(value));
        let op = match () {
            () if from == to => return value,
            () if from.is_int() && to.is_int() && from.width() > to.width() => CastOp::Trunc,
            () if from == Type::I1 && to.is_int() => CastOp::ZExt,
            () if from.is_int() && to.is_int() => CastOp::SExt,
            () if from.is_int() && types.is_pointer(to) => CastOp::IntToPtr,
            () if types.is_pointer(from) && to.is_int() => CastOp::PtrToInt,
            () if types.is_pointer(from) && types.is_pointer(to) => CastOp::BitCast,
            () if (from, to) == (Type::FLOAT, Type::DOUBLE) => CastOp::FPExt,
            () if (from, to) == (Type::DOUBLE, Type::FLOAT) => CastOp::FPTrunc,
            () => return Value::Undef(to),
        };
        self.cast(op, value, to)
    }
}
