//! Passes that work on stack slots: their last uses, their sharing, and their place in the frame.

pub(crate) mod amdgpu_mark_last_scratch_load;
pub(crate) mod init_stack_slots;
pub(crate) mod postra_machine_sink;
pub(crate) mod prologepilog;
pub(crate) mod stack_slot_coloring;
