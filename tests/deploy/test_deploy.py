"""All that can be checked without a container engine: `make check-deploy`."""

import json
import os
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import httpx
import pytest
import yaml
from google.protobuf.compiler.plugin_pb2 import CodeGeneratorRequest

from memory_oracle.base.settings import PREFIX, Settings
from tests.support.processes import environment, eventually, free_port, program
from tests.support.reference import ROOT

DEPLOY = ROOT / "deploy"
RULES = yaml.safe_load((DEPLOY / "prometheus/alerts.yml").read_text())["groups"][0]["rules"]
PANELS = json.loads((DEPLOY / "grafana/dashboard.json").read_text())["panels"]
QUERIES = [each["expr"] for each in [*RULES, *(t for panel in PANELS for t in panel["targets"])]]


def output(name, *arguments):
    result = subprocess.run([program(name), *arguments], cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def test_compose():
    config = yaml.safe_load(output("docker-compose", "-f", "deploy/compose.yaml", "config"))
    assert set(config["services"]) == {"redis", "worker", "front-end", "prometheus"}


def test_kubernetes():
    objects = list(yaml.safe_load_all(output("kustomize", "build", "deploy/kubernetes")))
    pods = [each["spec"]["template"]["spec"] for each in objects if each["kind"] == "Deployment"]
    assert len(pods) == 3
    for (container,) in (pod["containers"] for pod in pods):
        assert {"image", "resources", "readinessProbe", "livenessProbe"} <= set(container)
        assert container["securityContext"]["capabilities"] == {"drop": ["ALL"]}
    assert "NetworkPolicy" in {each["kind"] for each in objects}
    (settings,) = (each["metadata"]["name"] for each in objects if each["kind"] == "ConfigMap")
    assert json.dumps(pods).count(settings) == 2


def test_prometheus_configuration_and_rules():
    assert "SUCCESS" in output("promtool", "check", "config", "deploy/prometheus/prometheus.yml")
    assert "SUCCESS" in output("promtool", "test", "rules", "deploy/prometheus/alerts_test.yml")
    tested = (DEPLOY / "prometheus/alerts_test.yml").read_text()
    assert [rule["alert"] for rule in RULES if rule["alert"] not in tested] == []


def test_protobuf_style():
    assert output("buf", "lint", "proto") == ""


def test_generated_mobile_code_gets_proper_package_names(tmp_path):
    """A plugin that only keeps what buf hands it stands in for the real ones."""
    handed = tmp_path / "request"
    plugin = {"local": ["sh", "-c", f"cat > {handed}; printf '\\020\\001'"], "out": str(tmp_path)}
    template = yaml.safe_load((ROOT / "buf.gen.yaml").read_text()) | {"plugins": [plugin]}
    output("buf", "generate", "--template", json.dumps(template))
    (file,) = CodeGeneratorRequest.FromString(handed.read_bytes()).proto_file
    options = file.options
    assert (options.java_package, options.java_multiple_files) == ("com.memoryoracle.v1", True)
    assert options.swift_prefix == "Oracle"


def test_every_setting_that_is_set_exists():
    files = [DEPLOY / "Dockerfile", *DEPLOY.rglob("*.yaml")]
    named = {name for file in files for name in re.findall(rf"{PREFIX}(\w+)", file.read_text())}
    assert named
    assert {name.lower() for name in named} <= set(Settings.model_fields)


@pytest.fixture
def stack(launch):
    ports = {name: free_port() for name in ("redis", "http", "grpc", "metrics", "prometheus")}
    folders = [str(Path(program(name)).parent) for name in ("redis-server", "prometheus")]
    env = environment(precompute=False) | {"PATH": os.pathsep.join(folders)}
    flags = [f"--{name}-port={port}" for name, port in ports.items()]
    process = launch.process(sys.executable, DEPLOY / "stack.py", *flags, env=env)
    process.wait_for_log("is serving")
    with httpx.Client(trust_env=False) as http:
        yield (
            process,
            lambda name, path, **query: http.get(
                f"http://127.0.0.1:{ports[name]}{path}", params=query
            ),
        )


def test_the_stack_is_scraped_and_has_every_metric_that_alerts_and_panels_name(stack):
    process, get = stack

    def scraped(query):
        with suppress(httpx.TransportError, json.JSONDecodeError):
            return get("prometheus", "/api/v1/query", query=query).json()["data"]["result"]

    assert get("http", "/v1/move", n=26, k=5).is_success
    eventually(lambda: scraped('count(up{job=~"memory-oracle-(front-end|worker)"} == 1) == 2'))
    for name in {
        name for query in QUERIES for name in re.findall(r"(?:memory_oracle|process)_\w+", query)
    }:
        eventually(lambda name=name: scraped(name), 20)
    for query in QUERIES:
        assert get("prometheus", "/api/v1/query", query=query).json()["status"] == "success"

    children = process.children
    assert len(children) == 4
    assert process.terminate() == 0
    assert not any(child.is_running() for child in children)


def test_the_redis_probe_fails_on_an_error(launch):
    objects = yaml.safe_load_all((DEPLOY / "kubernetes/redis.yaml").read_text())
    (pod,) = (each["spec"]["template"]["spec"] for each in objects if each["kind"] == "Deployment")
    _, *arguments = pod["containers"][0]["readinessProbe"]["exec"]["command"]
    cli = Path(program("redis-server")).resolve().with_name("redis-cli")

    def probe(redis):
        return subprocess.run([cli, "-p", str(redis.port), *arguments], capture_output=True)

    # A password is the quickest way to an error reply. LOADING is one too.
    assert probe(launch.redis()).returncode == 0
    assert probe(launch.redis("--requirepass", "secret")).returncode != 0


def test_a_clone_with_autocrlf_keeps_its_line_ends(tmp_path):
    output("git", "-c", "core.autocrlf=true", "checkout-index", "--all", f"--prefix={tmp_path}/")
    scripts = [
        "deploy/entrypoint",
        "deploy/kubernetes/apply",
        "scripts/need",
        ".ci/run",
        "Makefile",
    ]
    assert [name for name in scripts if b"\r" in (tmp_path / name).read_bytes()] == []
