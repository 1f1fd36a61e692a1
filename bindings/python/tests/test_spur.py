"""The package against a real personal cluster. Spur's commands must be on PATH."""

import os
import pickle
import select
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from pathlib import Path
from typing import Any

import pytest

import spur
from spur import JobState

PATIENCE = 60
SLEEPER = "#!/bin/sh\nexec sleep 600\n"
ESLURM_INVALID_PARTITION_NAME, ESLURM_INVALID_JOB_ID = 2000, 2017


def await_state(watch: spur.Watch, state: JobState) -> None:
    while True:
        event = watch.next(PATIENCE)
        assert isinstance(event, spur.JobEvent)
        if event.state is state and not event.completing:
            return


def test_a_script_gets_its_arguments_and_environment() -> None:
    script = '#!/bin/sh\necho "$1|$WORD"\necho oops >&2\nexit 3\n'
    job = spur.submit(script, args=["a $b"], env={"WORD": "é"}, output=Path("out"), error="err")
    assert spur.wait(job, PATIENCE) == spur.Outcome(JobState.FAILED, 3, 0)
    assert (Path("out").read_text(), Path("err").read_text()) == ("a $b|é\n", "oops\n")
    assert spur.job(job).outcome == spur.wait(job, 0)


def test_a_job_is_listed_as_it_was_submitted() -> None:
    name = os.fsdecode(b"caf\xe9")
    limit = timedelta(seconds=61)
    job_id = spur.submit(
        SLEEPER,
        name=name,
        comment="c",
        nodes=1,
        tasks=1,
        cpus_per_task=1,
        memory_mb=10,
        time_limit=limit,
        held=True,
    )
    job = spur.job(job_id)
    assert (job.id, job.name, job.comment, job.user_id) == (
        job_id,
        name,
        "c",
        os.getuid(),
    )
    assert (job.state, job.reason, job.outcome) == (
        JobState.PENDING,
        "JobHeldUser",
        None,
    )
    assert (job.cpus, job.time_limit, job.work_dir) == (
        1,
        timedelta(minutes=2),
        str(Path.cwd()),
    )
    assert spur.jobs(name=name, states=[JobState.PENDING], user_ids=[os.getuid()]) == [job]
    assert spur.jobs(name=name, states=[JobState.RUNNING]) == []


def test_nodes_are_listed() -> None:
    (node,) = spur.nodes()
    assert node.cpus > 0
    assert node.allocated_cpus == 0


def test_a_job_is_controlled() -> None:
    job = spur.submit(SLEEPER, held=True)
    with spur.Watch([job]) as watch:
        spur.release(job)
        await_state(watch, JobState.RUNNING)
        spur.suspend(job)
        await_state(watch, JobState.SUSPENDED)
        spur.resume(job)
        await_state(watch, JobState.RUNNING)
        spur.set_time_limit(job, timedelta(hours=1))
        spur.requeue(job, held=True)
        await_state(watch, JobState.PENDING)
    assert (spur.job(job).restarts, spur.job(job).time_limit) == (1, timedelta(hours=1))
    spur.cancel(job)
    assert spur.wait(job, PATIENCE).state is JobState.CANCELLED


def test_a_signal_reaches_the_script() -> None:
    os.mkfifo("ready")
    job = spur.submit("#!/bin/sh\necho >ready\nexec sleep 600\n")
    Path("ready").read_text()
    spur.send_signal(job, signal.SIGUSR1)
    assert spur.wait(job, PATIENCE).signal == signal.SIGUSR1


def test_tasks_are_held_apart_and_an_array_ends_as_its_worst() -> None:
    gate = spur.submit(SLEEPER, held=True)
    array = spur.submit(
        "#!/bin/sh\nexit $SLURM_ARRAY_TASK_ID\n",
        array="0-2",
        dependency=f"afterany:{gate}",
    )
    spur.hold(f"{array}_1")
    task = spur.job(f"{array}_1")
    assert (task.array_id, task.array_task, task.reason) == (array, 1, "JobHeldUser")
    with pytest.raises(spur.Error, match=f"^{array}_"):
        spur.suspend(array)
    spur.release(array)
    spur.cancel(gate)
    outcomes = spur.wait_all([array, gate], PATIENCE)
    assert [(each.ok, each.exit_code) for each in outcomes.values()] == [
        (False, 2),
        (False, 0),
    ]


def test_errors_carry_the_code() -> None:
    with pytest.raises(spur.Error) as caught:
        spur.submit(SLEEPER, partition="nowhere")
    assert pickle.loads(pickle.dumps(caught.value)).code == ESLURM_INVALID_PARTITION_NAME
    for call in spur.job, spur.cancel, spur.hold, spur.suspend, spur.wait:
        with pytest.raises(spur.NoSuchJobError) as caught:
            call(999999)
        assert caught.value.code == ESLURM_INVALID_JOB_ID


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"name": "a\0b"}, "null byte"),
        ({"env": {"A=B": "c"}}, "name of a variable"),
        ({"tasks": 0xFFFFFFFE}, "tasks must be"),
        ({"memory_mb": 1 << 63}, "memory_mb must be"),
        ({"time_limit": timedelta(0)}, "time limit"),
    ],
)
def test_what_c_would_misread_is_refused(options: dict[str, Any], complaint: str) -> None:
    with pytest.raises(ValueError, match=complaint):
        spur.submit(SLEEPER, **options)


def test_a_wait_times_out_or_is_interrupted() -> None:
    job = spur.submit(SLEEPER, held=True)
    with pytest.raises(TimeoutError):
        spur.wait(job, 0.01)
    usual = signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.5)
    with pytest.raises(KeyboardInterrupt):
        spur.wait(job)
    signal.signal(signal.SIGALRM, usual)


def test_a_watch_is_pollable_and_resumes() -> None:
    with spur.Watch() as watch:
        assert watch.next(0) is None
        start = watch.position
        job = spur.submit(SLEEPER, name="seen", held=True)
        assert select.select([watch], [], [], PATIENCE)[0]
        event = watch.next(0)
    assert isinstance(event, spur.JobEvent)
    assert (event.job_id, event.name) == (job, "seen")
    assert spur.Watch(start=start).next(PATIENCE) == event
    assert isinstance(spur.Watch(start=start + 1000).next(PATIENCE), spur.Behind)
    with pytest.raises(ValueError, match="closed"):
        watch.next(0)


def test_a_watch_tells_of_nodes() -> None:
    spur.wait(spur.submit("#!/bin/sh\n"), PATIENCE)  # So the agent has registered.
    update = ["scontrol", "update", f"NodeName={spur.nodes()[0].name}"]
    with spur.Watch(jobs=False, nodes=True) as watch:
        subprocess.run([*update, "State=DRAIN", "Reason=dust"], check=True)
        subprocess.run([*update, "State=RESUME"], check=True)
        event = watch.next(PATIENCE)
    assert isinstance(event, spur.NodeEvent)
    assert (event.state, event.reason) == ("IDLE+DRAIN", "dust")


def test_threads_submit_and_wait_at_once() -> None:
    def run(code: int) -> int:
        return spur.wait(spur.submit(f"#!/bin/sh\nexit {code}\n"), PATIENCE).exit_code

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(run, range(16))) == list(range(16))


def test_the_example() -> None:
    example = Path(__file__).parents[1] / "examples" / "sweep.py"
    said = subprocess.check_output([sys.executable, example], text=True, timeout=PATIENCE)
    assert said.count("COMPLETED") == 4
    assert Path("square-3.out").read_text() == "9\n"
