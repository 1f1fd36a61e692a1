//! Runs an array of three tasks, and reports each as it changes. It needs no cluster to be set up.

use spur::{Change, Submission, Watch, WatchOptions};

const SCRIPT: &str = "#!/bin/sh\necho $((SLURM_ARRAY_TASK_ID * SLURM_ARRAY_TASK_ID))\n";

fn main() -> spur::Result<()> {
    // Held, so that nothing happens before the watch is open.
    let squares = Submission::new(SCRIPT).name("squares").array("1-3");
    let array = squares.output("square-%a.out").held().submit()?;
    let watch = Watch::open(WatchOptions { job_ids: &[array], ends: true, ..Default::default() })?;

    spur::release(array)?;
    for event in watch {
        let Change::Job(job) = event?.change else {
            break;
        };
        if !job.completing {
            println!("{} {:?}", job.subject, job.state);
        }
    }
    println!("the array is {:?}", spur::wait(array, None)?.state);
    Ok(())
}
