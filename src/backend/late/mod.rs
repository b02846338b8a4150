//! Passes that turn allocated code into the instructions and waits that the machine needs.

pub(crate) mod amdgpu_wait_sgpr_hazards;
pub(crate) mod gcn_create_vopd;
pub(crate) mod postrapseudos;
pub(crate) mod si_insert_waitcnts;
pub(crate) mod si_load_store_opt;
pub(crate) mod si_lower_lane_masks;
