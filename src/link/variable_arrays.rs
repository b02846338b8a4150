//! In LLVM's IR, a function's variable-length arrays end when it returns. On the GPU they lie on a
//! stack that the library keeps, so here the function gets the calls that end them.
//!
//! ```text
//!                                    %top = call @llvm.stacksave()
//! %a = alloca i8, i64 %n      =>     %a = alloca i8, i64 %n
//! ret                                call @llvm.stackrestore(%top)
//!                                    ret
//! ```

use crate::ir::{BlockId, Builder, InstKind, Module, Type};
use crate::runtime::{STACK_RELEASE_SYMBOL, STACK_TAKE_SYMBOL, STACK_TOP_SYMBOL, library_function};

pub(super) fn release_at_returns(module: &mut Module) {
    let Some(take) = module.declaration_of(STACK_TAKE_SYMBOL) else { return };
    let [top, release] = [STACK_TOP_SYMBOL, STACK_RELEASE_SYMBOL].map(|name| {
        module.declaration_of(name).unwrap_or_else(|| {
            let known = library_function(name).expect("the library has a stack");
            let declaration = module.library_declaration(known);
            module.add_function(declaration)
        })
    });
    module.each_function(|module, _, function| {
        if !function.callees().contains(&take) {
            return;
        }
        let (span, pointer) = (function.span, module.functions[top].result);
        let mut out = Builder { module, function, block: BlockId::ENTRY, span };
        let entry = out.rewrite(BlockId::ENTRY);
        let first_top = out.call(top, Vec::new(), pointer);
        entry.into_iter().for_each(|id| out.keep(id));
        for block in function.blocks.keys() {
            if matches!(function.exit(block), InstKind::Return(_)) {
                Builder::before_exit(module, function, block).call(
                    release,
                    vec![first_top],
                    Type::VOID,
                );
            }
        }
        // The interpreter has one stack for all locals, and the others must outlast every release.
        function.move_allocas_to_start();
    });
}
