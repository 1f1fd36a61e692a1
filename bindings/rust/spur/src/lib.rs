//! Submit, query, control, wait for and watch the jobs of a Spur cluster.
//!
//! Calls go to the cluster that Spur's commands would use, which with no configuration is a
//! personal one. Any thread may make them.
//!
//! ```no_run
//! let job = spur::Submission::new("#!/bin/sh\nhostname\n").name("hello").submit()?;
//! assert!(spur::wait(job, None)?.is_ok());
//! # Ok::<(), spur::Error>(())
//! ```

mod control;
mod error;
mod query;
mod submit;
mod values;
mod watch;

pub use control::{cancel, hold, release, requeue, resume, set_time_limit, signal, suspend};
pub use error::{Error, Result};
pub use query::{Filter, Job, JobState, Node, Outcome, job, jobs, nodes};
pub use submit::Submission;
pub use watch::{Change, Event, JobChange, Watch, WatchOptions, wait, wait_all};

/// The C API, which has the codes of errors, such as `ESLURM_INVALID_JOB_ID`.
pub use spur_sys as sys;
