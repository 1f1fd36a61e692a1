//! Acting on jobs. Each call takes an id such as `12`, `"12_3"` or `"12_[3-5]"`.

use std::ffi::{c_char, c_int};
use std::fmt::Display;
use std::ptr;
use std::time::Duration;

use crate::error::check;
use crate::values::{Strings, job_description, minutes_of, slice_of, text_of};
use crate::{Error, Result, sys};

const SIGKILL: u16 = 9;

type Answer = *mut sys::job_array_resp_msg_t;

/// # Safety
/// The library made `answer`.
unsafe fn first_failure(answer: &sys::job_array_resp_msg_t) -> Option<Error> {
    // SAFETY: its arrays have that many entries each, of codes and strings.
    unsafe {
        let codes = slice_of(answer.error_code, answer.job_array_count);
        let i = codes.iter().position(|&code| code != 0)?;
        let tasks = text_of(*answer.job_array_id.add(i)).unwrap_or_default();
        let text = text_of(*answer.err_msg.add(i))
            .or_else(|| text_of(sys::slurm_strerror(codes[i] as c_int)));
        Some(Error { code: codes[i], text: format!("{tasks}: {}", text.unwrap_or_default()) })
    }
}

/// Fails for the first tasks of an array that failed. The others have been acted on.
///
/// # Safety
/// `call` leaves its second argument NULL, or sets it to an answer from the library.
unsafe fn act(
    job: impl Display,
    call: impl FnOnce(*mut c_char, *mut Answer) -> c_int,
) -> Result<()> {
    let mut strings = Strings::default();
    let mut answer: Answer = ptr::null_mut();

    check(call(strings.one(job.to_string())?, &mut answer))?;
    // SAFETY: as the caller has promised; the answer is ours to free.
    unsafe {
        let failure = answer.as_ref().and_then(|answer| first_failure(answer));
        sys::slurm_free_job_array_resp(answer);
        failure.map_or(Ok(()), Err)
    }
}

fn update(job: impl Display, edit: impl FnOnce(&mut sys::job_desc_msg_t)) -> Result<()> {
    let mut change = job_description();
    edit(&mut change);
    // SAFETY: the id, which is the only pointer that is set, outlives the call.
    unsafe {
        act(job, |id, answer| {
            change.job_id_str = id;
            sys::slurm_update_job2(&mut change, answer)
        })
    }
}

fn kill(job: impl Display, number: u16, flags: u16) -> Result<()> {
    // SAFETY: the id outlives the call, and there is no answer.
    unsafe { act(job, |id, _| sys::slurm_kill_job2(id, number, flags, ptr::null())) }
}

/// Ends a job: its processes get `SIGTERM`, and `SIGKILL` after `KillWait`.
pub fn cancel(job: impl Display) -> Result<()> {
    kill(job, SIGKILL, 0)
}

/// Signals the script, its children and the steps.
pub fn signal(job: impl Display, number: u16) -> Result<()> {
    kill(job, number, sys::KILL_FULL_JOB as u16)
}

/// Stops a running job's processes. For operators.
pub fn suspend(job: impl Display) -> Result<()> {
    // SAFETY: the id outlives the call, which fills the answer as `act` needs.
    unsafe { act(job, |id, answer| sys::slurm_suspend2(id, answer)) }
}

/// Lets a suspended job go on. For operators.
pub fn resume(job: impl Display) -> Result<()> {
    // SAFETY: as in `suspend`.
    unsafe { act(job, |id, answer| sys::slurm_resume2(id, answer)) }
}

/// Returns a job to the queue, to run again from the start once it is not `held`.
pub fn requeue(job: impl Display, held: bool) -> Result<()> {
    let flags = if held { sys::JOB_REQUEUE_HOLD } else { 0 };
    // SAFETY: as in `suspend`.
    unsafe { act(job, |id, answer| sys::slurm_requeue2(id, flags, answer)) }
}

/// Keeps a pending job from starting, until its owner or an operator releases it.
pub fn hold(job: impl Display) -> Result<()> {
    update(job, |change| {
        change.priority = 0;
        change.alloc_sid = sys::ALLOC_SID_USER_HOLD;
    })
}

/// Lifts a hold.
pub fn release(job: impl Display) -> Result<()> {
    update(job, |change| change.priority = sys::INFINITE)
}

/// Changes the limit, which is rounded up to minutes. Only an operator may raise it.
pub fn set_time_limit(job: impl Display, limit: Duration) -> Result<()> {
    let minutes = minutes_of(limit)?;
    update(job, |change| change.time_limit = minutes)
}
