use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::time::Duration;
use std::{env, ptr};

use crate::error::check;
use crate::values::{Strings, below, job_description, minutes_of};
use crate::{Error, Result, sys};

/// A job to be queued. The options are those of `sbatch(1)`, but `#SBATCH` lines are not read.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Submission {
    script: OsString,
    args: Vec<OsString>,
    env: BTreeMap<OsString, OsString>,
    name: Option<OsString>,
    comment: Option<OsString>,
    partition: Option<OsString>,
    account: Option<OsString>,
    qos: Option<OsString>,
    constraint: Option<OsString>,
    array: Option<OsString>,
    dependency: Option<OsString>,
    work_dir: Option<OsString>,
    output: Option<OsString>,
    error: Option<OsString>,
    nodes: Option<u32>,
    tasks: Option<u32>,
    cpus_per_task: Option<u16>,
    memory_mb: Option<u64>,
    gpus_per_node: Option<u32>,
    time_limit: Option<Duration>,
    held: bool,
}

macro_rules! setters {
    ($($(#[$doc:meta])* $name:ident($type:ty);)*) => {$(
        $(#[$doc])*
        pub fn $name(mut self, value: $type) -> Self {
            self.$name = Some(value.into());
            self
        }
    )*};
}

impl Submission {
    /// The text of a script, from its `#!` line on, with this process's environment and folder.
    pub fn new(script: impl Into<OsString>) -> Self {
        Self { script: script.into(), env: env::vars_os().collect(), ..Self::default() }
    }

    setters! {
        /// `--job-name`
        name(impl Into<OsString>);
        /// `--comment`
        comment(impl Into<OsString>);
        /// `--partition`
        partition(impl Into<OsString>);
        /// `--account`
        account(impl Into<OsString>);
        /// `--qos`
        qos(impl Into<OsString>);
        /// `--constraint`
        constraint(impl Into<OsString>);
        /// `--array`, such as `"1-100%10"`
        array(impl Into<OsString>);
        /// `--dependency`, such as `"afterok:12"`
        dependency(impl Into<OsString>);
        /// `--chdir`
        work_dir(impl Into<OsString>);
        /// `--output`
        output(impl Into<OsString>);
        /// `--error`
        error(impl Into<OsString>);
        /// `--nodes`
        nodes(u32);
        /// `--ntasks`
        tasks(u32);
        /// `--cpus-per-task`
        cpus_per_task(u16);
        /// `--mem`, for each node
        memory_mb(u64);
        /// `--gpus-per-node`
        gpus_per_node(u32);
        /// `--time`, which is rounded up to minutes
        time_limit(Duration);
    }

    /// `--hold`
    pub fn held(mut self) -> Self {
        self.held = true;
        self
    }

    /// Adds an argument for the script.
    pub fn arg(mut self, arg: impl Into<OsString>) -> Self {
        self.args.push(arg.into());
        self
    }

    /// Sets a variable.
    pub fn env(mut self, name: impl Into<OsString>, value: impl Into<OsString>) -> Self {
        self.env.insert(name.into(), value.into());
        self
    }

    /// Drops every variable so far.
    pub fn env_clear(mut self) -> Self {
        self.env.clear();
        self
    }

    /// Queues the job, and returns its id. By then it is on the controller's disk.
    pub fn submit(&self) -> Result<u32> {
        let mut strings = Strings::default();
        let mut job = job_description();
        let mut answer = ptr::null_mut();

        self.put_strings(&mut job, &mut strings)?;
        self.put_numbers(&mut job)?;
        // SAFETY: `strings` outlives the call, and success sets `answer`, which is ours to free.
        unsafe {
            check(sys::slurm_submit_batch_job(&mut job, &mut answer))?;
            let id = (*answer).step_id.job_id;
            sys::slurm_free_submit_response_response_msg(answer);
            Ok(id)
        }
    }

    fn put_strings(&self, job: &mut sys::job_desc_msg_t, strings: &mut Strings) -> Result<()> {
        let gpus = self.gpus_per_node.map(|count| format!("gres/gpu:{count}").into());
        let texts = [
            (&mut job.name, &self.name),
            (&mut job.comment, &self.comment),
            (&mut job.partition, &self.partition),
            (&mut job.account, &self.account),
            (&mut job.qos, &self.qos),
            (&mut job.features, &self.constraint),
            (&mut job.array_inx, &self.array),
            (&mut job.dependency, &self.dependency),
            (&mut job.work_dir, &self.work_dir),
            (&mut job.std_out, &self.output),
            (&mut job.std_err, &self.error),
            (&mut job.tres_per_node, &gpus),
        ];
        for (member, text) in texts {
            *member = strings.optional(text)?;
        }

        let mut argv = vec![self.name.as_deref().unwrap_or("script".as_ref())];
        argv.extend(self.args.iter().map(OsString::as_os_str));
        let variables: Vec<_> = self.env.iter().map(variable).collect::<Result<_>>()?;

        job.script = strings.one(&self.script)?;
        (job.argv, job.argc) = strings.list(&argv)?;
        (job.environment, job.env_size) = strings.list(&variables)?;
        Ok(())
    }

    fn put_numbers(&self, job: &mut sys::job_desc_msg_t) -> Result<()> {
        if let Some(nodes) = self.nodes {
            job.min_nodes = below("nodes", nodes, sys::MAX_VAL)?;
            job.max_nodes = nodes;
        }
        if let Some(tasks) = self.tasks {
            job.num_tasks = below("tasks", tasks, sys::MAX_VAL)?;
            job.bitflags |= u64::from(sys::JOB_NTASKS_SET);
        }
        if let Some(cpus) = self.cpus_per_task {
            job.cpus_per_task = below("cpus_per_task", cpus, sys::MAX_VAL16 as u16)?;
            job.bitflags |= u64::from(sys::JOB_CPUS_SET);
        }
        if let Some(memory_mb) = self.memory_mb {
            job.pn_min_memory = below("memory_mb", memory_mb, sys::MEM_PER_CPU)?;
        }
        if let Some(limit) = self.time_limit {
            job.time_limit = minutes_of(limit)?;
        }
        if self.held {
            job.priority = 0;
        }
        Ok(())
    }
}

fn variable((name, value): (&OsString, &OsString)) -> Result<OsString> {
    if name.is_empty() || name.as_encoded_bytes().contains(&b'=') {
        return Err(Error::invalid(format!("{name:?} cannot be the name of a variable")));
    }
    Ok([name.as_os_str(), value].join(OsStr::new("=")))
}
