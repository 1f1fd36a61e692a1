use std::ffi::{c_int, c_void};
use std::fmt::Display;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::ptr;
use std::time::{Duration, SystemTime};

use crate::error::check;
use crate::values::{Strings, count_of, node_state_of, slice_of, text_of, time_of};
use crate::{Error, Result, sys};

macro_rules! job_states {
    ($($name:ident = $value:ident,)*) => {
        /// A job's base state.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        #[repr(u32)]
        pub enum JobState {
            $(#[doc = concat!("`", stringify!($value), "`")] $name = sys::$value,)*
            /// One that a later release has added.
            Unknown = sys::JOB_END,
        }

        impl JobState {
            pub(crate) fn of(word: u32) -> Self {
                match word & sys::JOB_STATE_BASE {
                    $(sys::$value => Self::$name,)*
                    _ => Self::Unknown,
                }
            }
        }
    };
}

job_states! {
    Pending = JOB_PENDING,
    Running = JOB_RUNNING,
    Suspended = JOB_SUSPENDED,
    Completed = JOB_COMPLETE,
    Cancelled = JOB_CANCELLED,
    Failed = JOB_FAILED,
    Timeout = JOB_TIMEOUT,
    NodeFail = JOB_NODE_FAIL,
    Preempted = JOB_PREEMPTED,
    BootFail = JOB_BOOT_FAIL,
    Deadline = JOB_DEADLINE,
    OutOfMemory = JOB_OOM,
}

/// How a job ended or, for an array, how its worst task did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// Its last state.
    pub state: JobState,
    /// The script's. It is a success for a job that never ran.
    pub status: ExitStatus,
}

impl Outcome {
    pub(crate) fn of(word: u32, status: u32) -> Self {
        Self { state: JobState::of(word), status: ExitStatus::from_raw(status as i32) }
    }

    pub(crate) fn if_ended(word: u32, status: u32) -> Option<Self> {
        (word & sys::JOB_STATE_BASE >= sys::JOB_COMPLETE).then(|| Self::of(word, status))
    }

    /// Whether the job completed.
    pub fn is_ok(&self) -> bool {
        self.state == JobState::Completed
    }
}

/// A job, a task of an array, or the tasks that are still waiting together.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Job {
    pub id: u32,
    pub array_id: Option<u32>,
    pub array_task: Option<u32>,
    /// Such as `3-9`, for tasks that wait together.
    pub array_tasks: Option<String>,
    pub name: Option<String>,
    pub comment: Option<String>,
    pub user_id: u32,
    pub partition: Option<String>,
    pub account: Option<String>,
    pub qos: Option<String>,
    pub state: JobState,
    /// Whether its nodes are still clearing it away.
    pub completing: bool,
    pub reason: Option<String>,
    pub outcome: Option<Outcome>,
    pub restarts: u16,
    pub nodes: Option<String>,
    pub node_count: u32,
    pub cpus: u32,
    pub time_limit: Option<Duration>,
    pub work_dir: Option<String>,
    pub submit_time: Option<SystemTime>,
    pub start_time: Option<SystemTime>,
    /// It may be only expected, as may `start_time`.
    pub end_time: Option<SystemTime>,
}

/// # Safety
/// The library made `info`.
unsafe fn job_of(info: &sys::slurm_job_info_t) -> Job {
    // SAFETY: each is NULL or a string.
    let text = |member: *mut _| unsafe { text_of(member) };
    // SAFETY: any number has a name, which is a static string.
    let reason = || unsafe { text_of(sys::slurm_job_state_reason_string(info.state_reason)) };
    let limit = Duration::from_secs(60 * u64::from(info.time_limit));

    Job {
        id: info.job_id,
        array_id: (info.array_job_id != 0).then_some(info.array_job_id),
        array_task: (info.array_task_id != sys::NO_VAL).then_some(info.array_task_id),
        array_tasks: text(info.array_task_str),
        name: text(info.name),
        comment: text(info.comment),
        user_id: info.user_id,
        partition: text(info.partition),
        account: text(info.account),
        qos: text(info.qos),
        state: JobState::of(info.job_state),
        completing: info.job_state & sys::JOB_COMPLETING != 0,
        reason: reason().filter(|_| info.state_reason != sys::WAIT_NO_REASON),
        outcome: Outcome::if_ended(info.job_state, info.exit_code),
        restarts: info.restart_cnt,
        nodes: text(info.nodes),
        node_count: info.num_nodes,
        cpus: info.num_cpus,
        time_limit: (info.time_limit < sys::MAX_VAL).then_some(limit),
        work_dir: text(info.work_dir),
        submit_time: time_of(info.submit_time),
        start_time: time_of(info.start_time),
        end_time: time_of(info.end_time),
    }
}

/// A job must match each member that is set.
#[derive(Clone, Copy, Debug, Default)]
pub struct Filter<'a> {
    /// Such as `12`, `12_3` or `12_[3-5]`. An array's id selects every task.
    pub ids: &'a [&'a str],
    /// Owners.
    pub user_ids: &'a [u32],
    /// Base states.
    pub states: &'a [JobState],
    /// One, or several with commas.
    pub name: Option<&'a str>,
    /// One, or several with commas.
    pub partition: Option<&'a str>,
}

unsafe extern "C" fn collect(job: *const sys::spur_job_info_t, found: *mut c_void) -> c_int {
    // SAFETY: the library lends the job for the call, and `found` is the vector of `jobs`.
    unsafe { (*found.cast::<Vec<Job>>()).push(job_of(&(*job).slurm)) };
    0
}

/// The listed jobs that match, in order of id.
pub fn jobs(filter: Filter<'_>) -> Result<Vec<Job>> {
    let mut strings = Strings::default();
    let (ids, job_count) = strings.list(filter.ids)?;
    let wanted = sys::spur_job_filter_t {
        jobs: ids.cast(),
        job_count,
        user_ids: filter.user_ids.as_ptr(),
        user_count: count_of(filter.user_ids)?,
        states: filter.states.as_ptr().cast(),
        state_count: count_of(filter.states)?,
        names: strings.optional(&filter.name)?,
        partitions: strings.optional(&filter.partition)?,
        show_flags: sys::SHOW_ALL as u16,
        ..Default::default()
    };
    let mut found: Vec<Job> = Vec::new();

    // SAFETY: all that `wanted` points to outlives the call, and a JobState is a u32.
    check(unsafe { sys::spur_walk_jobs(&wanted, Some(collect), (&raw mut found).cast()) })?;
    Ok(found)
}

/// One job or task. For an array's id, that is the record which has the id.
pub fn job(id: impl Display) -> Result<Job> {
    let found = jobs(Filter { ids: &[&id.to_string()], ..Filter::default() })?;
    found.into_iter().next().ok_or_else(|| Error {
        code: sys::ESLURM_INVALID_JOB_ID,
        text: format!("there is no job {id}"),
    })
}

/// A node.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Node {
    pub name: String,
    /// The base state and each flag, such as `IDLE+DRAIN`.
    pub state: String,
    pub reason: Option<String>,
    pub cpus: u16,
    pub allocated_cpus: u16,
    pub memory_mb: u64,
    pub allocated_memory_mb: u64,
    pub features: Option<String>,
    pub gres: Option<String>,
}

/// # Safety
/// The library made `info`.
unsafe fn node_of(info: &sys::node_info_t) -> Option<Node> {
    // SAFETY: each is NULL or a string.
    let text = |member: *mut _| unsafe { text_of(member) };

    Some(Node {
        name: text(info.name)?,
        state: node_state_of(info.node_state),
        reason: text(info.reason),
        cpus: info.cpus,
        allocated_cpus: info.alloc_cpus,
        memory_mb: info.real_memory,
        allocated_memory_mb: info.alloc_memory,
        features: text(info.features),
        gres: text(info.gres),
    })
}

/// Every node.
pub fn nodes() -> Result<Vec<Node>> {
    let mut answer = ptr::null_mut();
    // SAFETY: success sets `answer`, which is ours to free once it has been copied.
    unsafe {
        check(sys::slurm_load_node(0, &mut answer, sys::SHOW_ALL as u16))?;
        let infos = slice_of((*answer).node_array, (*answer).record_count);
        let nodes = infos.iter().filter_map(|info| node_of(info)).collect();
        sys::slurm_free_node_info_msg(answer);
        Ok(nodes)
    }
}
