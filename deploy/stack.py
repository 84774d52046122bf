"""Runs what compose.yaml does as local processes: Redis, a worker, a front end and Prometheus."""

import argparse
import json
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

PORTS = {"redis": 6380, "http": 8000, "grpc": 50051, "metrics": 9108, "prometheus": 9090}
ALERTS = Path(__file__).resolve().parent / "prometheus" / "alerts.yml"


def prometheus_config(ports: dict[str, int]) -> str:
    jobs = {"memory-oracle-front-end": ports["http"], "memory-oracle-worker": ports["metrics"]}
    scrapes = [
        {"job_name": job, "static_configs": [{"targets": [f"127.0.0.1:{port}"]}]}
        for job, port in jobs.items()
    ]
    intervals = {"scrape_interval": "2s", "evaluation_interval": "2s"}
    return json.dumps({"global": intervals, "rule_files": [str(ALERTS)], "scrape_configs": scrapes})


def commands(ports: dict[str, int]) -> dict[str, list[str]]:
    oracle = [sys.executable, "-m", "memory_oracle"]
    shared = f"--redis-url=redis://127.0.0.1:{ports['redis']}"
    return {
        "Redis": [
            *("redis-server", "--bind", "127.0.0.1", "--port", str(ports["redis"])),
            *("--loglevel", "warning"),
        ],
        "The worker": [*oracle, "worker", shared, f"--metrics-port={ports['metrics']}"],
        "The front end": [
            *(*oracle, "serve", shared),
            *(f"--http-port={ports['http']}", f"--grpc-port={ports['grpc']}"),
        ],
        "Prometheus": [
            *("prometheus", "--config.file=prometheus.yml", "--storage.tsdb.path=data"),
            *(f"--web.listen-address=127.0.0.1:{ports['prometheus']}", "--log.level=warn"),
        ],
    }


def run(ports: dict[str, int]) -> None:
    for name, port in ports.items():
        try:
            socket.create_server(("127.0.0.1", port)).close()
        except OSError:
            sys.exit(f"port {port} is in use; choose another with ARGS=--{name}-port=N")

    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        Path(folder, "prometheus.yml").write_text(prometheus_config(ports))
        processes = {}
        for name, command in commands(ports).items():
            # In a session of their own, so that Ctrl-C stops them in order, Redis last.
            process = subprocess.Popen(command, cwd=folder, start_new_session=True)
            processes[name] = stack.enter_context(process)
            stack.callback(process.terminate)
        print(f"Prometheus is at http://127.0.0.1:{ports['prometheus']}", flush=True)
        while not (ended := [name for name, each in processes.items() if each.poll() is not None]):
            time.sleep(0.2)
        sys.exit(f"{ended[0]} has stopped.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, port in PORTS.items():
        parser.add_argument(f"--{name}-port", dest=name, type=int, default=port, metavar=str(port))
    for stop_signal in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop_signal, lambda *_: sys.exit())
    run(vars(parser.parse_args()))


if __name__ == "__main__":
    main()
