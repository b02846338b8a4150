//! Lets `printf` on the GPU print a pointer when its format is not known until the program runs.
//!
//! ```text
//! printf(%format, ptr %p)    =>    printf(%format, i64 __toyc_printed(%format, 0, %p))
//! ```
//!
//! A pointer is an offset into the program's memory, and the library takes the machine's addresses.
//! So `%s` needs a pointer translated, while `%p` must print it as it is. `__toyc_printed`, in
//! `runtime/libc`, reads the format to decide.

use crate::ir::{Callee, FuncId, Function, InstKind, Module, Signature, Type, Value};

pub(super) const HELPER: &str = "__toyc_printed";

/// `needs_help` tells by the caller, the callee and the arguments whether a call is such a one.
pub(super) fn wrap(
    module: &mut Module,
    needs_help: fn(&Module, &Function, FuncId, &[Value]) -> bool,
) {
    let mut helper = None;
    for id in module.definition_ids() {
        let mut function = module.take_function(id);
        for block in function.blocks.keys() {
            for call in std::mem::take(&mut function.blocks[block].insts) {
                if let InstKind::Call { callee: Callee::Direct(callee), args } =
                    &function.insts[call].kind
                    && needs_help(module, &function, *callee, args)
                {
                    let (callee, mut args, span) =
                        (*callee, args.clone(), function.insts[call].span);
                    let (fixed, further) = args.split_at_mut(module.functions[callee].params.len());
                    for (position, arg) in (0..).zip(further) {
                        if module.types.is_pointer(module.type_of(&function, *arg)) {
                            let callee =
                                Callee::Direct(*helper.get_or_insert_with(|| declare(module)));
                            let args = vec![fixed[fixed.len() - 1], Value::Int(position), *arg];
                            let bits =
                                function.new_inst(InstKind::Call { callee, args }, Type::I64, span);
                            *arg = Value::Inst(*function.blocks[block].insts.push_mut(bits));
                        }
                    }
                    function.insts[call].kind =
                        InstKind::Call { callee: Callee::Direct(callee), args };
                }
                function.blocks[block].insts.push(call);
            }
        }
        function.name_new_values();
        module.functions[id] = function;
    }
}

fn declare(module: &mut Module) -> FuncId {
    let params = [Type::PTR, Type::I32, Type::PTR].into();
    let signature = Signature { result: Type::I64, params, is_variadic: false };
    module.add_function(Function::declared(HELPER, &signature))
}
