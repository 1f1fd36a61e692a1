"""Gives the tests a personal cluster of their own, and each a folder."""

import contextlib
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

import pytest

import spur


@pytest.fixture(scope="session", autouse=True)
def cluster(tmp_path_factory: pytest.TempPathFactory) -> Iterator[None]:
    os.environ.pop("SPUR_CONF", None)
    home = tmp_path_factory.mktemp("home")
    (home / "slurm.conf").write_text("SchedulerParameters=requeue_delay=0\n")
    os.environ["SPUR_HOME"] = str(home)
    yield
    subprocess.run(["spur", "cluster", "stop"], check=True)


@pytest.fixture(autouse=True)
def folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[None]:
    monkeypatch.chdir(tmp_path)
    yield
    left = [job for job in spur.jobs() if not job.outcome]
    for job in left:
        # It may have ended meanwhile, or with the rest of its array.
        with contextlib.suppress(spur.Error):
            spur.cancel(job.id)
    spur.wait_all([job.id for job in left], timeout=60)
