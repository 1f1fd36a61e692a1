"""Queueing a script."""

import os
import warnings
from collections.abc import Mapping, Sequence
from datetime import timedelta

from ._errors import check
from ._native import ffi, lib
from ._values import Struct, Text, in_range, job_description, minutes_of, text_of


def submit(
    script: str,
    *,
    args: Sequence[Text] = (),
    env: Mapping[str, str] | None = None,
    name: str | None = None,
    comment: str | None = None,
    partition: str | None = None,
    account: str | None = None,
    qos: str | None = None,
    nodes: int | None = None,
    tasks: int | None = None,
    cpus_per_task: int | None = None,
    memory_mb: int | None = None,
    gpus_per_node: int | None = None,
    constraint: str | None = None,
    time_limit: timedelta | None = None,
    array: str | None = None,
    dependency: str | None = None,
    work_dir: Text | None = None,
    output: Text | None = None,
    error: Text | None = None,
    held: bool = False,
) -> int:
    """Queues the text of a script, from its #! line on, and returns the job's id.

    The options are those of sbatch(1), but #SBATCH lines are not read. By default the job has
    this process's environment and folder.
    """
    if isinstance(args, str):
        raise TypeError("args must be a sequence of strings, not one string")
    job = job_description()
    texts = {
        "script": script,
        "name": name,
        "comment": comment,
        "partition": partition,
        "account": account,
        "qos": qos,
        "features": constraint,
        "array_inx": array,
        "dependency": dependency,
        "work_dir": work_dir,
        "std_out": output,
        "std_err": error,
    }
    for member, text in texts.items():
        job.set_text(member, text)
    job.set_texts("argv", "argc", [name or "script", *args])
    job.set_texts("environment", "env_size", _variables(os.environ if env is None else env))
    _set_shape(job, nodes, tasks, cpus_per_task)
    if memory_mb is not None:
        job.c.pn_min_memory = in_range("memory_mb", memory_mb, 0, lib.MEM_PER_CPU)
    if gpus_per_node is not None:
        job.set_text("tres_per_node", f"gres/gpu:{gpus_per_node:d}")
    if time_limit is not None:
        job.c.time_limit = minutes_of(time_limit)
    if held:
        job.c.priority = 0
    return _send(job)


def _variables(env: Mapping[str, str]) -> list[str]:
    for name in env:
        if not name or "=" in name:
            raise ValueError(f"{name!r} cannot be the name of a variable")
    return [f"{name}={value}" for name, value in env.items()]


def _set_shape(
    job: Struct, nodes: int | None, tasks: int | None, cpus_per_task: int | None
) -> None:
    if nodes is not None:
        job.c.min_nodes = job.c.max_nodes = in_range("nodes", nodes, 1, lib.MAX_VAL)
    if tasks is not None:
        job.c.num_tasks = in_range("tasks", tasks, 1, lib.MAX_VAL)
        job.c.bitflags |= lib.JOB_NTASKS_SET
    if cpus_per_task is not None:
        job.c.cpus_per_task = in_range("cpus_per_task", cpus_per_task, 1, lib.MAX_VAL16)
        job.c.bitflags |= lib.JOB_CPUS_SET


def _send(job: Struct) -> int:
    out = ffi.new("submit_response_msg_t **")
    check(lib.slurm_submit_batch_job(job.c, out))
    answer = ffi.gc(out[0], lib.slurm_free_submit_response_response_msg)
    if warning := text_of(answer.job_submit_user_msg):
        warnings.warn(warning, stacklevel=3)
    return int(answer.step_id.job_id)
