"""torture.py CLUSTER KILLS SEED NAME=COMMAND...: works a cluster while it breaks its daemons.

Each user keeps what was acknowledged of its own jobs. A command that fails may or may not have
taken effect, so either is then accepted. It prints a line for each finding, as "KIND: WHAT".
"""

import collections
import dataclasses
import os
import random
import resource
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

CLUSTER, KILLS, SEED = Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
DAEMONS = dict(word.split("=", 1) for word in sys.argv[4:])
CONTROLLERS = [name for name in DAEMONS if name.startswith("c")]
USERS = [4201, 4202, 4203, 4204] if os.geteuid() == 0 else [None] * 4
MOST_SLEEPERS = 10  # of each user, which is enough to leave some waiting
LMDB_HEADER_SIZE = 8192
RAN = Path("ran")
NOTE_RUN = 'echo "$SLURM_JOB_ID ${SLURM_RESTART_COUNT:-0} $$" >>ran'

tally = collections.Counter()
calm = threading.Event()


def find(kind, what):
    print(f"{kind}: {what}", flush=True)


def run(*words, user=None):
    """Returns the lines of output, or None if the command failed."""
    who = {"user": user, "group": user, "extra_groups": []} if user else {}
    done = subprocess.run([str(word) for word in words], capture_output=True, text=True, **who)
    return done.stdout.splitlines() if done.returncode == 0 else None


def await_true(condition, what):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        if time.monotonic() > deadline:
            print(f"gave up waiting for {what}", flush=True)
            os._exit(1)
        time.sleep(0.01)
    return result


def is_gone(pid):
    try:
        return "State:\tZ" in Path(f"/proc/{pid}/status").read_text()
    except (FileNotFoundError, ProcessLookupError):
        return True


@dataclasses.dataclass
class Job:
    id: str
    exit_code: int | None  # None for one that sleeps until it is ended
    # Each is what it may be by now.
    comments: set = dataclasses.field(default_factory=lambda: {"new"})
    suspended: set = dataclasses.field(default_factory=lambda: {False})
    cancelled: set = dataclasses.field(default_factory=lambda: {False})
    restarts: set = dataclasses.field(default_factory=lambda: {0})


def change(possible, value, acknowledged):
    if acknowledged:
        possible.clear()
    possible.add(value)


class User(threading.Thread):
    def __init__(self, uid, seed):
        super().__init__(daemon=True)
        self.uid, self.random = uid, random.Random(seed)
        self.jobs, self.sleepers = [], []

    def ask(self, verb, *words, as_operator=False):
        lines = run(*words, user=None if as_operator else self.uid)
        tally[verb if lines is not None else "refused"] += 1
        return lines

    def submit(self):
        sleeps = len(self.sleepers) < MOST_SLEEPERS and self.random.random() < 0.4
        code = None if sleeps else self.random.randrange(3)
        script = f"{NOTE_RUN}; " + ("exec sleep 3600" if sleeps else f"exit {code}")
        lines = self.ask(
            "submit", "sbatch", "--parsable", "-o/dev/null", "--comment=new", "--wrap", script
        )
        if lines:
            self.jobs.append(Job(lines[0], code))
            self.sleepers += self.jobs[-1:] * sleeps

    def look_at(self, job):
        """Checks a job against what was acknowledged, and returns its state."""
        (line,) = await_true(
            lambda: run(
                "squeue", "-h", "-tall", "-j", job.id, "-OState:0|,Comment:0|,RestartCnt:0"
            ),
            f"job {job.id}",
        )
        state, comment, restarts = line.split("|")
        seen = [(job.comments, comment), (job.suspended, state == "SUSPENDED")]
        if state != "COMPLETING":
            seen += [(job.restarts, int(restarts)), (job.cancelled, state == "CANCELLED")]
        for possible, value in seen:
            if value not in possible:
                find("lost", f"{job} is {line}")
            change(possible, value, True)
        return state

    def update(self, job):
        comment = f"c{self.random.getrandbits(32)}"
        lines = self.ask("update", "scontrol", "update", f"JobId={job.id}", f"Comment={comment}")
        change(job.comments, comment, lines is not None)

    def cancel(self, job):
        acknowledged = self.ask("cancel", "scancel", job.id) is not None
        change(job.cancelled, True, acknowledged)
        change(job.suspended, False, acknowledged)

    def requeue(self, job):
        acknowledged = self.ask("requeue", "scontrol", "requeue", job.id) is not None
        change(job.restarts, max(job.restarts) + 1, acknowledged)
        change(job.suspended, False, acknowledged)

    def toggle(self, job):
        verb = "resume" if True in job.suspended else "suspend"
        lines = self.ask(verb, "scontrol", verb, job.id, as_operator=True)
        change(job.suspended, verb == "suspend", lines is not None)

    def act_on(self, job):
        state = self.look_at(job)
        if state == "PENDING":
            self.random.choice([self.update, self.update, self.cancel])(job)
        elif state in ("RUNNING", "SUSPENDED"):
            self.random.choice([self.update, self.cancel, self.requeue, self.toggle])(job)
        elif state != "COMPLETING":
            self.sleepers.remove(job)

    def run(self):
        while not calm.is_set():
            if self.sleepers and self.random.random() < 0.6:
                self.act_on(self.random.choice(self.sleepers))
            else:
                self.submit()


def pid_of(daemon):
    return int((CLUSTER / f"{daemon}.pid").read_text())


def crash(daemon):
    pid = pid_of(daemon)
    os.kill(pid, signal.SIGKILL)
    await_true(lambda: is_gone(pid), f"the end of {daemon}")
    await_true(lambda: subprocess.run(DAEMONS[daemon].split()).returncode == 0, f"a new {daemon}")
    tally["kill"] += 1


def await_requests(count):
    goal = tally.total() + count
    await_true(lambda: tally.total() >= goal, "the users")


def fail_commits(controller):
    """The log's own writes would fail too, so it is emptied, and put back afterwards."""
    pid, log = pid_of(controller), CLUSTER / f"{controller}.log"
    limits = resource.prlimit(pid, resource.RLIMIT_FSIZE)
    earlier = log.read_text()
    os.truncate(log, 0)
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (LMDB_HEADER_SIZE, limits[1]))
    await_true(lambda: "cannot save" in log.read_text(), "a commit to fail")
    await_requests(3)
    await_true(lambda: run("squeue") is not None, "a listing while commits fail")
    resource.prlimit(pid, resource.RLIMIT_FSIZE, limits)
    with log.open("a") as file:
        file.write(earlier)
    tally["disk failure"] += 1


def wreak_havoc(chance):
    for kill in range(KILLS):
        await_requests(chance.randrange(1, 40))
        if kill == 0 or chance.random() < 0.1:
            fail_commits(chance.choice(CONTROLLERS))
        crash(chance.choice([*DAEMONS, *CONTROLLERS]))


def judge(jobs):
    runs = [line.split() for line in RAN.read_text().splitlines()]
    starts = collections.Counter((job_id, restart) for job_id, restart, _ in runs)
    rows = [
        line.split("|")
        for line in run("sacct", "-anPXD", "-S1971-01-01", "-oJobID,Restarts,State,ExitCode,Start")
    ]
    begun = {(job_id, restart) for job_id, restart, *_, start in rows if start[0].isdigit()}
    ends = {job_id: f"{state.split()[0]} {code}" for job_id, _, state, code, _ in rows}

    for start, count in starts.items():
        if count > 1:
            find("twice", start)
        if start not in begun:
            find("history", f"lacks the run {start}")
    for *_, pid in runs:
        if not is_gone(pid) and Path(f"/proc/{pid}/cmdline").read_text() == "sleep\0003600\0":
            find("left", pid)
    for job in jobs:
        code = job.exit_code
        wanted = "CANCELLED" if code is None else f"{'FAILED' if code else 'COMPLETED'} {code}:0"
        if not ends.get(job.id, "").startswith(wanted):
            find("history", f"has {ends.get(job.id)} for {job}")
        if code is not None and (job.id, "0") not in starts:
            find("lost", f"{job} never ran")
    tally["run"] = len(runs)


def main():
    threading.excepthook = lambda failure: (print(repr(failure.exc_value), flush=True), os._exit(1))
    RAN.touch()
    RAN.chmod(0o666)
    users = [User(uid, 100 * SEED + i) for i, uid in enumerate(USERS)]
    for user in users:
        user.start()
    wreak_havoc(random.Random(SEED))
    calm.set()
    for user in users:
        user.join()
        for job in user.sleepers:
            user.look_at(job)
            await_true(lambda job=job: run("scancel", "-Q", job.id) is not None, "a cancellation")
    await_true(lambda: run("squeue", "-h") == [], "an empty queue")
    judge([job for user in users for job in user.jobs])
    find("tally", ", ".join(f"{count} {what}" for what, count in sorted(tally.items())))


main()
