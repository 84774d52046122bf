"""The child that runs jobs in the tests. It waits while it is held, and solves no table twice."""

import os
import time
from pathlib import Path

from memory_oracle.jobs import child
from memory_oracle.jobs.job import TableJob
from memory_oracle.storage.disk import DiskStore

solve = TableJob.run


def run(job):
    hold, solved = Path(os.environ["HOLD_JOBS"]), DiskStore(Path(os.environ["SOLVED_TABLES"]))
    while hold.exists() and hold.read_text() in job.name:
        time.sleep(0.02)
    with solved.locked(job.name):
        payload = solved.read(job.name, bytes)
        if payload is None:
            solved.write(job.name, payload := solve(job))
    return payload


if __name__ == "__main__":
    TableJob.run = run
    child.serve_jobs()
