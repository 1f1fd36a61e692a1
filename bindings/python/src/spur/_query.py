"""Jobs and nodes, as they are now."""

import enum
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from ._errors import NoSuchJobError, check
from ._native import ffi, lib
from ._values import Struct, node_state_of, text_of, time_of


class JobState(enum.Enum):
    """A job's base state."""

    PENDING = lib.JOB_PENDING
    RUNNING = lib.JOB_RUNNING
    SUSPENDED = lib.JOB_SUSPENDED
    COMPLETED = lib.JOB_COMPLETE
    CANCELLED = lib.JOB_CANCELLED
    FAILED = lib.JOB_FAILED
    TIMEOUT = lib.JOB_TIMEOUT
    NODE_FAIL = lib.JOB_NODE_FAIL
    PREEMPTED = lib.JOB_PREEMPTED
    BOOT_FAIL = lib.JOB_BOOT_FAIL
    DEADLINE = lib.JOB_DEADLINE
    OUT_OF_MEMORY = lib.JOB_OOM


def state_of(word: int) -> JobState:
    return JobState(word & lib.JOB_STATE_BASE)


@dataclass(frozen=True, slots=True)
class Outcome:
    """How a job ended or, for an array, how its worst task did."""

    state: JobState
    exit_code: int
    signal: int
    """The signal that killed the script, or 0."""

    @property
    def ok(self) -> bool:
        return self.state is JobState.COMPLETED


def outcome_of(word: int, status: int) -> Outcome:
    return Outcome(state_of(word), os.WEXITSTATUS(status), os.WTERMSIG(status))


def outcome_if_ended(word: int, status: int) -> Outcome | None:
    return outcome_of(word, status) if word & lib.JOB_STATE_BASE >= lib.JOB_COMPLETE else None


@dataclass(frozen=True, slots=True)
class Job:
    """A job, a task of an array, or the tasks that are still waiting together."""

    id: int
    array_id: int | None
    array_task: int | None
    array_tasks: str | None
    """Such as "3-9", for tasks that wait together."""
    name: str | None
    comment: str | None
    user_id: int
    partition: str | None
    account: str | None
    qos: str | None
    state: JobState
    completing: bool
    """Whether its nodes are still clearing it away."""
    reason: str | None
    outcome: Outcome | None
    restarts: int
    nodes: str | None
    node_count: int
    cpus: int
    time_limit: timedelta | None
    work_dir: str | None
    submit_time: datetime | None
    start_time: datetime | None
    end_time: datetime | None
    """It may be only expected, as may start_time."""


def _job_of(info: Any) -> Job:
    reason = info.state_reason
    return Job(
        id=info.job_id,
        array_id=info.array_job_id or None,
        array_task=None if info.array_task_id == lib.NO_VAL else info.array_task_id,
        array_tasks=text_of(info.array_task_str),
        name=text_of(info.name),
        comment=text_of(info.comment),
        user_id=info.user_id,
        partition=text_of(info.partition),
        account=text_of(info.account),
        qos=text_of(info.qos),
        state=state_of(info.job_state),
        completing=bool(info.job_state & lib.JOB_COMPLETING),
        reason=text_of(lib.slurm_job_state_reason_string(reason)) if reason else None,
        outcome=outcome_if_ended(info.job_state, info.exit_code),
        restarts=info.restart_cnt,
        nodes=text_of(info.nodes),
        node_count=info.num_nodes,
        cpus=info.num_cpus,
        time_limit=timedelta(minutes=info.time_limit) if info.time_limit < lib.MAX_VAL else None,
        work_dir=text_of(info.work_dir),
        submit_time=time_of(info.submit_time),
        start_time=time_of(info.start_time),
        end_time=time_of(info.end_time),
    )


@dataclass
class _Walk:
    jobs: list[Job] = field(default_factory=list)
    failure: BaseException | None = None


def _visit_job(job: Any, context: Any) -> int:
    ffi.from_handle(context).jobs.append(_job_of(job.slurm))
    return 0


def _keep_failure(_kind: type, failure: BaseException, traceback: Any) -> None:
    """An exception, such as KeyboardInterrupt, cannot pass through C, so it waits in the walk."""
    if traceback:
        ffi.from_handle(traceback.tb_frame.f_locals["context"]).failure = failure


ffi.def_extern(name="visit_job", error=-1, onerror=_keep_failure)(_visit_job)


def jobs(
    *ids: int | str,
    user_ids: Iterable[int] = (),
    states: Iterable[JobState] = (),
    name: str | None = None,
    partition: str | None = None,
) -> list[Job]:
    """The listed jobs that match all that is given, in order of id.

    An id is such as 12, "12_3" or "12_[3-5]", and an array's selects every task. `name` and
    `partition` may list several, with commas.
    """
    wanted = Struct("spur_job_filter_t")
    wanted.set_texts("jobs", "job_count", map(str, ids))
    wanted.set_numbers("user_ids", "user_count", user_ids)
    wanted.set_numbers("states", "state_count", (state.value for state in states))
    wanted.set_text("names", name)
    wanted.set_text("partitions", partition)
    wanted.c.show_flags = lib.SHOW_ALL
    walk = _Walk()
    status = lib.spur_walk_jobs(wanted.c, lib.visit_job, ffi.new_handle(walk))
    if walk.failure:
        raise walk.failure
    check(status)
    return walk.jobs


def job(job_id: int | str) -> Job:
    """One job or task. For an array's id, that is the record which has the id."""
    found = jobs(job_id)
    if not found:
        raise NoSuchJobError(lib.ESLURM_INVALID_JOB_ID, f"there is no job {job_id}")
    return found[0]


@dataclass(frozen=True, slots=True)
class Node:
    """A node."""

    name: str
    state: str
    """The base state and each flag, such as "IDLE+DRAIN"."""
    reason: str | None
    cpus: int
    allocated_cpus: int
    memory_mb: int
    allocated_memory_mb: int
    features: str | None
    gres: str | None


def _node_of(info: Any) -> Node:
    return Node(
        name=text_of(info.name) or "",
        state=node_state_of(info.node_state),
        reason=text_of(info.reason),
        cpus=info.cpus,
        allocated_cpus=info.alloc_cpus,
        memory_mb=info.real_memory,
        allocated_memory_mb=info.alloc_memory,
        features=text_of(info.features),
        gres=text_of(info.gres),
    )


def nodes() -> list[Node]:
    """Every node."""
    out = ffi.new("node_info_msg_t **")
    check(lib.slurm_load_node(0, out, lib.SHOW_ALL))
    answer = ffi.gc(out[0], lib.slurm_free_node_info_msg)
    infos = (answer.node_array[i] for i in range(answer.record_count))
    return [_node_of(info) for info in infos if info.name]
