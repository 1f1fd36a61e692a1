"""Submit, query, control, wait for and watch the jobs of a Spur cluster.

Calls go to the cluster that Spur's commands would use, which with no configuration is a personal
one. Any thread may make them.
"""

from ._control import (
    cancel,
    hold,
    release,
    requeue,
    resume,
    send_signal,
    set_time_limit,
    suspend,
)
from ._errors import AccessDeniedError, Error, NoSuchJobError, UnreachableError
from ._query import Job, JobState, Node, Outcome, job, jobs, nodes
from ._submit import submit
from ._watch import Behind, EndEvent, Event, JobEvent, NodeEvent, Watch, wait, wait_all

__all__ = [
    "AccessDeniedError",
    "Behind",
    "EndEvent",
    "Error",
    "Event",
    "Job",
    "JobEvent",
    "JobState",
    "NoSuchJobError",
    "Node",
    "NodeEvent",
    "Outcome",
    "UnreachableError",
    "Watch",
    "cancel",
    "hold",
    "job",
    "jobs",
    "nodes",
    "release",
    "requeue",
    "resume",
    "send_signal",
    "set_time_limit",
    "submit",
    "suspend",
    "wait",
    "wait_all",
]
