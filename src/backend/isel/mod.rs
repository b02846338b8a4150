//! Instruction selection: turns IR into MIR in SSA form, over virtual registers.
//!
//! ```text
//! %p = getelementptr @a, 0, %i            %1 = V_LSHL_ADD_U32_e64 %0, 2, <address of a>
//! %v = load %p                            %2 = GLOBAL_LOAD_DWORD_SADDR $sgpr36_sgpr37, %1, 0
//! %c = icmp slt %v, 10              =>    V_CMP_GT_I32_e32 10, %2
//! br %c, %then, %else                     S_CBRANCH_VCCNZ %then
//!                                         S_BRANCH %else
//! ```
//!
//! The method is macro expansion, one IR instruction at a time. Constants, addresses and
//! comparisons are not put in registers where they are defined. They stay symbolic until a user
//! takes them in the form that suits it, which gives most of what pattern matching would.
//!
//! | In IR    | In MIR                                                     |
//! |----------|------------------------------------------------------------|
//! | a scalar | lane 0 of a VGPR, or an SGPR if [`scalar_unit`] chooses so |
//! | a double | lane 0 of a pair of VGPRs                                  |
//! | a vector | all lanes of a VGPR, which [`regions`] turns on            |
//! | a mask   | an SGPR                                                    |
//!
//! A [`plan`] is made for each function first. Then the [`selector`] walks its blocks, and the
//! [`builder`] fits what it asks for to the encodings.

mod addresses;
mod arithmetic;
mod builder;
mod calls;
mod conditions;
mod data_layout;
mod division;
mod kernel;
mod lanes;
mod memory;
mod phis;
mod plan;
mod refusals;
mod return_address;
mod save_point;
mod scalar_unit;
mod selector;
mod wide;

use self::data_layout::lay_out_data;
use self::plan::Plan;
use self::selector::{Program, Selector};
use super::events::Selection;
use crate::diagnostic::Result;
use crate::ir::{self, FuncId};
use crate::mir::{self, Target};
use crate::support::recorder::Recorder;

/// Without `uses_sgprs`, scalars all live in VGPRs and conditions in VCC, which is easier to read.
pub(crate) fn run(
    module: &ir::Module,
    target: Target,
    uses_sgprs: bool,
    events: &mut Recorder<Selection>,
) -> Result<mir::Module> {
    refusals::check(module)?;
    let (data, arrays) = lay_out_data(module)?;
    let program =
        Program { module, data: &data, arrays: &arrays, max_vgprs: target.max_vgprs, uses_sgprs };
    let functions = module.functions.keys().map(|id| select(&program, id, events)).collect();
    let mut result = mir::Module { functions, data, target, ir_text: None };
    kernel::add_kernel(&mut result);
    Ok(result)
}

fn select(program: &Program<'_>, id: FuncId, events: &mut Recorder<Selection>) -> mir::Function {
    let function = &program.module.functions[id];
    if function.is_declaration() {
        return mir::Function { name: function.name.clone(), ..mir::Function::default() };
    }
    let plan = Plan::new(program.module, function, program.uses_sgprs);
    let mut selector = Selector::new(program, id, &plan);
    selector.select_blocks();
    events.record_all(|| selector.selections());

    let mut result = selector.out.function;
    let mut layout = plan.order.clone();
    layout.extend(plan.regions.switch_at_borders(&mut result));
    result.set_layout(&layout);
    result
}
