//! Lets `printf` on the GPU print a pointer when its format is not known until the program runs.
//!
//! ```text
//! printf(%format, ptr %p)    =>    printf(%format, i64 __toyc_printed(%format, 0, %p))
//! ```
//!
//! A pointer is an offset into the program's memory, and the library takes the machine's addresses.
//! So `%s` needs a pointer translated, while `%p` must print it as it is. `__toyc_printed`, in
//! `runtime/libc`, reads the format to decide.

use crate::ir::{
    Builder, Callee, FuncId, Function, Inst, InstKind, Module, Signature, Type, Value,
};
use crate::support::source::Span;

pub(super) const HELPER: &str = "__toyc_printed";

/// `needs_help` tells by the caller, the callee and the arguments whether a call is such a one.
pub(super) fn wrap(
    module: &mut Module,
    needs_help: fn(&Module, &Function, FuncId, &[Value]) -> bool,
) {
    let mut helper = None;
    module.each_function(|module, _, function| {
        for block in function.blocks.keys() {
            let mut out = Builder { module, function, block, span: Span::default() };
            for call in out.rewrite(block) {
                let Inst { ref kind, span, .. } = out.function.insts[call];
                if let InstKind::Call { callee: Callee::Direct(callee), ref args } = *kind
                    && needs_help(out.module, out.function, callee, args)
                {
                    let (mut args, count) =
                        (args.clone(), out.module.functions[callee].params.len());
                    let (fixed, further) = args.split_at_mut(count);
                    out.span = span;
                    for (position, arg) in (0..).zip(further) {
                        if out.module.types.is_pointer(out.type_of(*arg)) {
                            let helper = *helper.get_or_insert_with(|| declare(out.module));
                            let args = vec![fixed[count - 1], Value::Int(position), *arg];
                            *arg = out.call(helper, args, Type::I64);
                        }
                    }
                    out.function.insts[call].kind =
                        InstKind::Call { callee: Callee::Direct(callee), args };
                }
                out.keep(call);
            }
        }
    });
}

fn declare(module: &mut Module) -> FuncId {
    let params = [Type::PTR, Type::I32, Type::PTR].into();
    let signature = Signature { result: Type::I64, params, is_variadic: false };
    module.add_function(Function::declared(HELPER, &signature))
}
