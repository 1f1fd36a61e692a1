"""Events, and waiting without polling. See spur_watch_open(3)."""

import math
import select
import threading
import time
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Self, TypeAlias

from ._errors import last_error
from ._native import ffi, lib
from ._query import JobState, Outcome, outcome_if_ended, outcome_of, state_of
from ._values import Struct, node_state_of, text_of

_LONGEST_POLL_S = 86400.0


@dataclass(frozen=True, slots=True)
class _Event:
    sequence: int
    time: datetime


@dataclass(frozen=True, slots=True)
class JobEvent(_Event):
    """A job arrived, changed state, or was held or released."""

    subject: str
    """Such as "12", "12_3" or "12_[3-5]"."""
    job_id: int
    array_id: int | None
    user_id: int
    name: str | None
    state: JobState
    completing: bool
    reason: str | None
    nodes: str | None
    outcome: Outcome | None


@dataclass(frozen=True, slots=True)
class NodeEvent(_Event):
    """A node came, went, or entered or left service."""

    name: str
    state: str | None
    """Such as "IDLE+DRAIN", or None if it was deleted."""
    reason: str | None


@dataclass(frozen=True, slots=True)
class EndEvent(_Event):
    """A job, or the last task of an array, has ended."""

    job_id: int
    outcome: Outcome


@dataclass(frozen=True, slots=True)
class Behind(_Event):
    """Events up to this one may have been missed."""


Event: TypeAlias = JobEvent | NodeEvent | EndEvent | Behind


def _event_of(event: Any) -> Event:
    stamp = event.sequence, datetime.fromtimestamp(event.time, UTC)
    subject, reason = text_of(event.subject) or "", text_of(event.reason)
    match event.kind:
        case lib.SPUR_EVENT_JOB:
            return JobEvent(
                *stamp,
                subject=subject,
                job_id=event.job_id,
                array_id=event.array_job_id or None,
                user_id=event.user_id,
                name=text_of(event.job_name),
                state=state_of(event.state),
                completing=bool(event.state & lib.JOB_COMPLETING),
                reason=reason,
                nodes=text_of(event.nodes),
                outcome=outcome_if_ended(event.state, event.status),
            )
        case lib.SPUR_EVENT_NODE:
            state = None if event.state == lib.NO_VAL else node_state_of(event.state)
            return NodeEvent(*stamp, subject, state, reason)
        case lib.SPUR_EVENT_END:
            return EndEvent(*stamp, event.job_id, outcome_of(event.state, event.status))
        case _:
            return Behind(*stamp)


class Watch:
    """The events from now on, or from the sequence number `start`. Iterating waits for each.

    With `job_ids`, it tells of no other jobs. `jobs`, `nodes` and `ends` choose the kinds.
    """

    def __init__(
        self,
        job_ids: Iterable[int] = (),
        *,
        jobs: bool = True,
        nodes: bool = False,
        ends: bool = False,
        start: int = 0,
    ) -> None:
        options = Struct("spur_watch_options_t")
        options.set_numbers("job_ids", "job_count", job_ids)
        options.c.kinds = (
            lib.SPUR_EVENT_BEHIND
            | jobs * lib.SPUR_EVENT_JOB
            | nodes * lib.SPUR_EVENT_NODE
            | ends * lib.SPUR_EVENT_END
        )
        setattr(options.c, "from", start)
        watch = lib.spur_watch_open(options.c)
        if not watch:
            raise last_error()
        self._watch = ffi.gc(watch, lib.spur_watch_close)
        self._lock = threading.RLock()

    def _open(self) -> Any:
        if self._watch is None:
            raise ValueError("the watch is closed")
        return self._watch

    @property
    def position(self) -> int:
        """The `start` with which another watch would go on where this one is."""
        with self._lock:
            return int(lib.spur_watch_position(self._open()))

    def fileno(self) -> int:
        """For select or asyncio. When it is readable, call next(0) until that returns None."""
        with self._lock:
            return int(lib.spur_watch_fd(self._open()))

    def _take(self) -> Event | None:
        out = ffi.new("const spur_event_t **")
        with self._lock:
            count = lib.spur_watch_next(self._open(), 0, out)
            if count < 0:
                raise last_error()
            return _event_of(out[0]) if count else None

    def next(self, timeout: float | None = None) -> Event | None:
        """The next event, or None if that many seconds pass first."""
        deadline = _deadline_after(timeout)
        # Python does the waiting, so that signal handlers run.
        poller = select.poll()
        poller.register(self, select.POLLIN)
        while (event := self._take()) is None and (left := deadline - time.monotonic()) > 0:
            poller.poll(min(left, _LONGEST_POLL_S) * 1000)
        return event

    def close(self) -> None:
        with self._lock:
            if self._watch is not None:
                ffi.release(self._watch)
                self._watch = None

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Event:
        event = self.next()
        assert event is not None
        return event

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _deadline_after(timeout: float | None) -> float:
    return math.inf if timeout is None else time.monotonic() + timeout


def wait_all(job_ids: Iterable[int], timeout: float | None = None) -> dict[int, Outcome]:
    """Waits until each job or whole array has ended, or raises TimeoutError."""
    ids = list(job_ids)
    deadline = _deadline_after(timeout)
    left = set(ids)
    outcomes = {}
    while left:
        # After falling behind, a new watch is told of the ends that were missed.
        with Watch(left, jobs=False, ends=True) as watch:
            while left and isinstance(event := watch.next(deadline - time.monotonic()), EndEvent):
                outcomes[event.job_id] = event.outcome
                left.discard(event.job_id)
        if event is None:
            raise TimeoutError(f"job {min(left)} has not ended")
    return {job_id: outcomes[job_id] for job_id in ids}


def wait(job_id: int, timeout: float | None = None) -> Outcome:
    """Waits until a job or a whole array has ended, or raises TimeoutError."""
    return wait_all([job_id], timeout)[job_id]
