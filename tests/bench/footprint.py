import sys

from tests.bench.measure import report, resident_mib
from tests.bench.release import last_release

LIBRARIES = "import fastapi, grpc, numpy, redis, time; print('ready', flush=True); time.sleep(60)"


def idle(launch):
    """A front end's memory after one answer on each transport."""
    baseline = launch.process(sys.executable, "-c", LIBRARIES)
    baseline.wait_for_log("ready")
    server = launch.front_end()
    released = launch.front_end(command=[*last_release(launch.folder), "-m", "memory_oracle"])
    for client in (server.rest, server.grpc, released.rest, released.grpc):
        client.ask("move", {"n": 26, "k": 5, "M": 7})
    used = resident_mib(server)
    ratio = used / resident_mib(baseline)
    report(
        "idle front end", f"{used:.0f} MiB", f"{ratio:.2f}x its libraries alone; target: 120 MiB"
    )
    report("against the last release", f"{used / resident_mib(released):.2f}x", "target: 1x")
