use std::ffi::c_int;
use std::io::ErrorKind;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, RawFd};
use std::ptr::{self, NonNull};
use std::time::{Duration, Instant, SystemTime};

use crate::error::check;
use crate::values::{count_of, node_state_of, text_of, time_of};
use crate::{Error, JobState, Outcome, Result, sys};

/// Something that has happened, and is on the controller's disk.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event {
    /// It rises from one event to the next.
    pub sequence: u64,
    /// By the controller's clock.
    pub time: SystemTime,
    /// What happened.
    pub change: Change,
}

/// The kinds of event.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Change {
    /// A job arrived, changed state, or was held or released.
    Job(JobChange),
    /// A node came, entered or left service, or was deleted, and then it has no state.
    Node { name: String, state: Option<String>, reason: Option<String> },
    /// A job, or the last task of an array, has ended.
    End { job_id: u32, outcome: Outcome },
    /// Events up to this one may have been missed.
    Behind,
}

/// What a job is like after a change. The members are as in [`Job`](crate::Job).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct JobChange {
    /// Such as `12`, `12_3` or `12_[3-5]`.
    pub subject: String,
    pub job_id: u32,
    pub array_id: Option<u32>,
    pub user_id: u32,
    pub name: Option<String>,
    pub state: JobState,
    pub completing: bool,
    pub reason: Option<String>,
    pub nodes: Option<String>,
    pub outcome: Option<Outcome>,
}

/// # Safety
/// The library made `event`.
unsafe fn event_of(event: &sys::spur_event_t) -> Event {
    // SAFETY: each is NULL or a string.
    let text = |member| unsafe { text_of(member) };
    let (subject, reason) = (text(event.subject).unwrap_or_default(), text(event.reason));
    let change = match event.kind {
        sys::SPUR_EVENT_JOB => Change::Job(JobChange {
            subject,
            job_id: event.job_id,
            array_id: (event.array_job_id != 0).then_some(event.array_job_id),
            user_id: event.user_id,
            name: text(event.job_name),
            state: JobState::of(event.state),
            completing: event.state & sys::JOB_COMPLETING != 0,
            reason,
            nodes: text(event.nodes),
            outcome: Outcome::if_ended(event.state, event.status),
        }),
        sys::SPUR_EVENT_NODE => Change::Node {
            name: subject,
            state: (event.state != sys::NO_VAL).then(|| node_state_of(event.state)),
            reason,
        },
        sys::SPUR_EVENT_END => {
            Change::End { job_id: event.job_id, outcome: Outcome::of(event.state, event.status) }
        }
        _ => Change::Behind,
    };
    Event {
        sequence: event.sequence,
        time: time_of(event.time).unwrap_or(SystemTime::UNIX_EPOCH),
        change,
    }
}

/// What to be told of. By default that is every job, from now on.
#[derive(Clone, Copy, Debug)]
pub struct WatchOptions<'a> {
    /// If any, the only jobs and arrays.
    pub job_ids: &'a [u32],
    /// Whether [`Change::Job`] is wanted.
    pub jobs: bool,
    /// Whether [`Change::Node`] is wanted.
    pub nodes: bool,
    /// Whether [`Change::End`] is wanted.
    pub ends: bool,
    /// The first sequence number that is wanted, or 0 for now.
    pub start: u64,
}

impl Default for WatchOptions<'_> {
    fn default() -> Self {
        Self { job_ids: &[], jobs: true, nodes: false, ends: false, start: 0 }
    }
}

/// Events in order, across restarts of the controller; see `spur_watch_open(3)`.
///
/// Iterating waits for each. In an event loop, wait until the descriptor is readable, then call
/// [`next_within`](Self::next_within) with no time until it returns `None`.
#[derive(Debug)]
pub struct Watch(NonNull<sys::spur_watch_t>);

// SAFETY: a watch is for one thread at a time, but is tied to none.
unsafe impl Send for Watch {}

impl Watch {
    /// Whatever changes after this returns is told.
    pub fn open(options: WatchOptions<'_>) -> Result<Self> {
        let kind = |wanted, bit| if wanted { bit } else { 0 };
        let options = sys::spur_watch_options_t {
            kinds: sys::SPUR_EVENT_BEHIND
                | kind(options.jobs, sys::SPUR_EVENT_JOB)
                | kind(options.nodes, sys::SPUR_EVENT_NODE)
                | kind(options.ends, sys::SPUR_EVENT_END),
            job_ids: options.job_ids.as_ptr(),
            job_count: count_of(options.job_ids)?,
            from: options.start,
        };
        // SAFETY: the ids outlive the call, which copies them.
        let watch = unsafe { sys::spur_watch_open(&options) };
        NonNull::new(watch).map(Self).ok_or_else(Error::last)
    }

    /// The `start` with which another watch would go on where this one is.
    pub fn position(&self) -> u64 {
        // SAFETY: the watch is open.
        unsafe { sys::spur_watch_position(self.0.as_ptr()) }
    }

    /// The next event, or `None` if the time passes first. It waits on through signals.
    pub fn next_within(&mut self, timeout: Duration) -> Result<Option<Event>> {
        let began = Instant::now();
        loop {
            let left = timeout.saturating_sub(began.elapsed());
            let left_ms =
                c_int::try_from(left.as_nanos().div_ceil(1_000_000)).unwrap_or(c_int::MAX);
            let mut event = ptr::null();
            // SAFETY: the watch is open, and this thread's alone.
            match unsafe { sys::spur_watch_next(self.0.as_ptr(), left_ms, &mut event) } {
                // SAFETY: the event is borrowed until the next call, and is copied before that.
                1 => return Ok(Some(unsafe { event_of(&*event) })),
                0 if began.elapsed() >= timeout => return Ok(None),
                0 => {}
                _ if Error::last().kind() == ErrorKind::Interrupted => {}
                _ => return Err(Error::last()),
            }
        }
    }
}

impl Iterator for Watch {
    type Item = Result<Event>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_within(Duration::MAX).transpose()
    }
}

impl AsRawFd for Watch {
    fn as_raw_fd(&self) -> RawFd {
        // SAFETY: the watch is open.
        unsafe { sys::spur_watch_fd(self.0.as_ptr()) }
    }
}

impl AsFd for Watch {
    fn as_fd(&self) -> BorrowedFd<'_> {
        // SAFETY: the descriptor stays the same until the watch is closed.
        unsafe { BorrowedFd::borrow_raw(self.as_raw_fd()) }
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        // SAFETY: the watch is open, and nothing uses it after this.
        unsafe { sys::spur_watch_close(self.0.as_ptr()) }
    }
}

/// Waits until each job or whole array has ended, and says how, in the same order.
///
/// The timeout is rounded up to seconds, and its error is of the kind [`ErrorKind::TimedOut`].
pub fn wait_all(job_ids: &[u32], timeout: Option<Duration>) -> Result<Vec<Outcome>> {
    let seconds = |timeout: Duration| {
        timeout.as_nanos().div_ceil(1_000_000_000).clamp(1, u32::MAX.into()) as u32
    };
    let (count, timeout_s) = (count_of(job_ids)?, timeout.map_or(0, seconds));
    let (mut states, mut statuses) = (vec![0; job_ids.len()], vec![0; job_ids.len()]);

    // SAFETY: each array has `count` numbers.
    check(unsafe {
        sys::spur_wait_jobs(
            job_ids.as_ptr(),
            count,
            timeout_s,
            states.as_mut_ptr(),
            statuses.as_mut_ptr(),
        )
    })?;
    Ok(std::iter::zip(states, statuses).map(|(state, status)| Outcome::of(state, status)).collect())
}

/// [`wait_all`] for one job or array.
pub fn wait(job_id: u32, timeout: Option<Duration>) -> Result<Outcome> {
    Ok(wait_all(&[job_id], timeout)?[0])
}
