"""The child that runs jobs in the tests. It waits while it is held, and solves no table twice."""

import os
import time
from pathlib import Path

from memory_oracle.jobs import child
from memory_oracle.jobs.job import GamesJob, TableJob
from memory_oracle.storage.disk import DiskStore
from memory_oracle.storage.locks import solving

solve, play = TableJob.run, GamesJob.run
ENDLESS_SEED = 86400


def solved_once(folder, spec, solve):
    store, name = DiskStore(folder), TableJob(spec=spec).name
    with solving(folder, name):
        payload = store.read(name, bytes)
        if payload is None:
            store.write(name, payload := solve())
    return payload


def run(job):
    hold = Path(os.environ["HOLD_JOBS"])
    while hold.exists() and hold.read_text() in job.name:
        time.sleep(0.02)
    return solved_once(Path(os.environ["SOLVED_TABLES"]), job.spec, lambda: solve(job))


def run_games(job):
    if job.matchup.seed == ENDLESS_SEED:
        time.sleep(600)
    return play(job)


if __name__ == "__main__":
    GamesJob.run = run_games
    TableJob.run, TableJob.compile = run, lambda _: None
    child.serve_jobs()
