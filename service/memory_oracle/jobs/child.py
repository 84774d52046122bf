"""A child process that runs jobs, so that their time and memory stay out of the front end.

A job goes down the pipe as a line of JSON. Back comes a line with `ok` or `error` and a length,
then that many bytes.
"""

import subprocess
import sys
from contextlib import suppress

from memory_oracle.jobs.job import Job, read_job
from memory_oracle.jobs.queue import describe


class ChildError(Exception):
    pass


class Child:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            # -P: the folder that the user happens to be in must not shadow a module.
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # Ctrl-C is for the parent, which then ends its children.
            start_new_session=True,
        )

    def run(self, job: Job) -> bytes:
        jobs, replies = self._process.stdin, self._process.stdout
        assert jobs is not None
        assert replies is not None
        with suppress(OSError, ValueError):
            jobs.write(job.model_dump_json().encode() + b"\n")
            jobs.flush()
            status, length = replies.readline().split()
            payload = replies.read(int(length))
            if status != b"ok":
                raise ChildError(payload.decode())
            if len(payload) == int(length):
                return payload
        self.kill()
        raise ChildError(f"the solver process died with exit status {self._process.returncode}")

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()


def _serve() -> None:
    replies, sys.stdout = sys.stdout.buffer, sys.stderr
    for line in sys.stdin.buffer:
        try:
            status, payload = b"ok", read_job(line).run()
        except Exception as error:
            status, payload = b"error", describe(error).encode()
        replies.writelines((b"%b %d\n" % (status, len(payload)), payload))
        replies.flush()


if __name__ == "__main__":
    with suppress(BrokenPipeError):
        _serve()
