"""Acting on jobs. Each call takes an id such as 12, "12_3" or "12_[3-5]"."""

import signal
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from ._errors import check, error_of
from ._native import ffi, lib
from ._values import c_text, job_description, minutes_of, text_of


def _act(call: Callable[..., int], *arguments: Any) -> None:
    """Raises for the first tasks of an array that failed. The others have been acted on."""
    out = ffi.new("job_array_resp_msg_t **")
    check(call(*arguments, out))
    if not out[0]:
        return
    answer = ffi.gc(out[0], lib.slurm_free_job_array_resp)
    for i in range(answer.job_array_count):
        if code := answer.error_code[i]:
            text = text_of(answer.err_msg[i]) or text_of(lib.slurm_strerror(code))
            raise error_of(code, f"{text_of(answer.job_array_id[i])}: {text}")


def _update(job: int | str, **members: int) -> None:
    change = job_description()
    change.set_text("job_id_str", str(job))
    for member, value in members.items():
        setattr(change.c, member, value)
    _act(lib.slurm_update_job2, change.c)


def cancel(job: int | str) -> None:
    """Ends a job: its processes get SIGTERM, and SIGKILL after KillWait."""
    check(lib.slurm_kill_job2(c_text(str(job)), signal.SIGKILL, 0, ffi.NULL))


def send_signal(job: int | str, number: int) -> None:
    """Signals the script, its children and the steps."""
    check(lib.slurm_kill_job2(c_text(str(job)), number, lib.KILL_FULL_JOB, ffi.NULL))


def suspend(job: int | str) -> None:
    """Stops a running job's processes. For operators."""
    _act(lib.slurm_suspend2, c_text(str(job)))


def resume(job: int | str) -> None:
    """Lets a suspended job go on. For operators."""
    _act(lib.slurm_resume2, c_text(str(job)))


def requeue(job: int | str, *, held: bool = False) -> None:
    """Returns a job to the queue, to run again from the start."""
    _act(lib.slurm_requeue2, c_text(str(job)), lib.JOB_REQUEUE_HOLD if held else 0)


def hold(job: int | str) -> None:
    """Keeps a pending job from starting, until its owner or an operator releases it."""
    _update(job, priority=0, alloc_sid=lib.ALLOC_SID_USER_HOLD)


def release(job: int | str) -> None:
    """Lifts a hold."""
    _update(job, priority=lib.INFINITE)


def set_time_limit(job: int | str, limit: timedelta) -> None:
    """Changes the limit, which is rounded up to minutes. Only an operator may raise it."""
    _update(job, time_limit=minutes_of(limit))
