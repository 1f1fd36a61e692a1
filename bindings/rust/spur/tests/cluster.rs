//! The crate against a real personal cluster, which exits by itself soon after.

use std::io::ErrorKind;
use std::os::unix::fs::DirBuilderExt;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Duration;
use std::{env, fs, process};

use spur::{Change, Filter, JobState, Result, Submission, Watch, WatchOptions, sys};

const PATIENCE: Duration = Duration::from_secs(60);
const SIGTERM: u16 = 15;

static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(process::id().to_string());
    let home = folder.join("home");

    fs::remove_dir_all(&folder).ok(); // An earlier run may have had this process id.
    fs::DirBuilder::new().recursive(true).mode(0o700).create(&home).unwrap();
    fs::write(home.join("slurm.conf"), "IdleExit=5\n").unwrap();
    // SAFETY: every test waits here before its first call into C, where getenv takes no lock.
    unsafe {
        env::remove_var("SPUR_CONF");
        env::set_var("SPUR_HOME", home);
    }
    folder
});

/// Each test begins with this.
fn script(body: &str) -> Submission {
    let folder = &*FOLDER;
    Submission::new(format!("#!/bin/sh\n{body}\n")).work_dir(folder)
}

fn sleeper() -> Submission {
    script("exec sleep 120")
}

fn watch_job(id: u32, start: u64) -> Result<Watch> {
    Watch::open(WatchOptions { job_ids: &[id], start, ..Default::default() })
}

fn next(watch: &mut Watch) -> Result<Change> {
    Ok(watch.next_within(PATIENCE)?.expect("an event").change)
}

fn await_state(watch: &mut Watch, state: JobState) -> Result<()> {
    while !matches!(next(watch)?, Change::Job(job) if job.state == state && !job.completing) {}
    Ok(())
}

#[test]
fn a_script_gets_its_arguments_and_environment() -> Result<()> {
    let job = script("echo \"$1|$WORD|$CARGO\"; exit 3").env_clear();
    let id = job.arg("a $b").env("WORD", "é").output("words").submit()?;
    let outcome = spur::wait(id, Some(PATIENCE))?;

    assert_eq!((outcome.state, outcome.status.code()), (JobState::Failed, Some(3)));
    assert_eq!(fs::read_to_string(FOLDER.join("words")).unwrap(), "a $b|é|\n");
    assert_eq!(spur::job(id)?.outcome, Some(outcome));
    Ok(())
}

#[test]
fn jobs_and_nodes_are_listed() -> Result<()> {
    let shaped = sleeper().nodes(1).tasks(1).cpus_per_task(1).memory_mb(10);
    let id = shaped.name("listed").time_limit(Duration::from_secs(61)).held().submit()?;
    let named = |states| spur::jobs(Filter { name: Some("listed"), states, ..Default::default() });
    let job = &named(&[JobState::Pending])?[0];

    assert_eq!((job.id, job.cpus, job.reason.as_deref()), (id, 1, Some("JobHeldUser")));
    assert_eq!(job.time_limit, Some(Duration::from_secs(120)));
    assert_eq!(named(&[JobState::Running])?, []);
    assert!(matches!(&spur::nodes()?[..], [node] if node.cpus > 0 && !node.state.is_empty()));
    spur::cancel(id)
}

#[test]
fn a_job_is_controlled() -> Result<()> {
    let id = sleeper().held().submit()?;
    let mut watch = watch_job(id, 0)?;

    spur::release(id)?;
    await_state(&mut watch, JobState::Running)?;
    spur::suspend(id)?;
    await_state(&mut watch, JobState::Suspended)?;
    spur::resume(id)?;
    await_state(&mut watch, JobState::Running)?;
    spur::set_time_limit(id, Duration::from_secs(3600))?;
    spur::requeue(id, true)?;
    await_state(&mut watch, JobState::Pending)?;

    let job = spur::job(id)?;
    assert_eq!((job.restarts, job.time_limit), (1, Some(Duration::from_secs(3600))));
    spur::cancel(id)?;
    assert_eq!(spur::wait(id, Some(PATIENCE))?.state, JobState::Cancelled);
    Ok(())
}

#[test]
fn a_signal_reaches_the_script() -> Result<()> {
    let job = script("echo >ready; exec sleep 120");
    let ready = FOLDER.join("ready");

    assert!(process::Command::new("mkfifo").arg(&ready).status().unwrap().success());
    let id = job.submit()?;
    fs::read(ready).unwrap();
    spur::signal(id, SIGTERM)?;
    assert_eq!(spur::wait(id, Some(PATIENCE))?.status.signal(), Some(SIGTERM.into()));
    Ok(())
}

#[test]
fn tasks_are_held_apart_and_an_array_ends_as_its_worst() -> Result<()> {
    let gate = sleeper().held().submit()?;
    let tasks = script("exit $SLURM_ARRAY_TASK_ID").array("0-2");
    let array = tasks.dependency(format!("afterany:{gate}")).submit()?;

    spur::hold(format!("{array}_1"))?;
    let task = spur::job(format!("{array}_1"))?;
    assert_eq!((task.array_task, task.reason.as_deref()), (Some(1), Some("JobHeldUser")));
    assert_eq!(spur::suspend(array).unwrap_err().code, sys::ESLURM_JOB_PENDING);
    spur::release(array)?;
    spur::cancel(gate)?;

    let outcomes = spur::wait_all(&[array, gate], Some(PATIENCE))?;
    assert_eq!((outcomes[0].status.code(), outcomes[1].state), (Some(2), JobState::Cancelled));
    Ok(())
}

#[test]
fn errors_carry_the_code() {
    let refusal = |job: Submission| job.submit().unwrap_err();

    assert_eq!(refusal(sleeper().partition("nowhere")).code, sys::ESLURM_INVALID_PARTITION_NAME);
    assert_eq!(spur::cancel(999_999).unwrap_err().code, sys::ESLURM_INVALID_JOB_ID);
    assert_eq!(spur::job("twelve").unwrap_err().code, sys::ESLURM_INVALID_JOB_ID);
    for job in [
        sleeper().name("a\0b"),
        sleeper().env("A=B", "c"),
        sleeper().tasks(sys::NO_VAL),
        sleeper().memory_mb(1 << 63),
        sleeper().time_limit(Duration::ZERO),
    ] {
        assert_eq!(refusal(job).kind(), ErrorKind::InvalidInput);
    }
}

#[test]
fn a_watch_times_out_resumes_and_falls_behind() -> Result<()> {
    let id = sleeper().held().submit()?;
    let mut watch = watch_job(id, 0)?;
    let start = watch.position();

    assert_eq!(watch.next_within(Duration::ZERO)?, None);
    assert_eq!(spur::wait(id, Some(Duration::ZERO)).unwrap_err().kind(), ErrorKind::TimedOut);
    spur::cancel(id)?;
    assert_eq!(next(&mut watch)?, next(&mut watch_job(id, start)?)?);
    assert_eq!(next(&mut watch_job(id, start + 100_000)?)?, Change::Behind);
    Ok(())
}
