//! All of `slurm.h`, `slurmdb.h`, `spur.h` and `spur_compat.h`, as the installed Spur has them.
//! `libspur(3)` is the manual, and the `spur` crate is the safe interface.

#![allow(non_camel_case_types, non_snake_case, non_upper_case_globals)]

include!(concat!(env!("OUT_DIR"), "/bindings.rs"));

// These are SLURM_BIT(63), which bindgen leaves out because it fits no i64.
pub const BB_SIZE_IN_NODES: u64 = 1 << 63;
pub const MEM_PER_CPU: u64 = 1 << 63;
pub const SPUR_JOB_AWAIT_NODES: u64 = 1 << 63;

const _: () = assert!(NO_VAL64 == u64::MAX - 1);
