"""Hands the manifests to a real Kubernetes API server: `make check-manifests`. No pod runs."""

import json
import os
import subprocess
from pathlib import Path

import pytest
import trustme
import yaml

from tests.support.processes import eventually, free_port, program
from tests.support.reference import ROOT

MANIFESTS = ROOT / "deploy/kubernetes"


@pytest.fixture(scope="module")
def kubectl(launch_for_session):
    """In a namespace that enforces Pod Security `restricted`."""
    launch, folder = launch_for_session, launch_for_session.folder
    store, peers, port = (free_port() for _ in range(3))
    url, peer_url = f"http://127.0.0.1:{store}", f"http://127.0.0.1:{peers}"
    launch.process(
        *(program("etcd"), f"--data-dir={folder}/etcd", f"--listen-client-urls={url}"),
        *(f"--advertise-client-urls={url}", f"--listen-peer-urls={peer_url}"),
    )
    key, tokens = folder / "key.pem", folder / "tokens.csv"
    trustme.CA().private_key_pem.write_to_path(key)
    tokens.write_text("sesame,admin,1,system:masters\n")
    launch.process(
        *(program("kube-apiserver"), f"--etcd-servers={url}", f"--cert-dir={folder}/certs"),
        *("--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", f"--secure-port={port}"),
        *("--endpoint-reconciler-type=none", f"--token-auth-file={tokens}"),
        *(f"--service-account-key-file={key}", f"--service-account-signing-key-file={key}"),
        # No controller runs, so the namespace has no service account.
        *("--service-account-issuer=test", "--disable-admission-plugins=ServiceAccount"),
    )
    flags = [f"--server=https://127.0.0.1:{port}", "--token=sesame", "--insecure-skip-tls-verify"]
    flags += ["--namespace=games", f"--cache-dir={folder}/kubectl", f"--kubeconfig={os.devnull}"]

    def run(*arguments, stdin=None, check=True):
        command = [program("kubectl"), *flags, *map(str, arguments)]
        result = subprocess.run(command, input=stdin, capture_output=True, text=True)
        assert not (check and (result.returncode or result.stderr)), result.stderr
        return result

    eventually(lambda: run("get", "--raw=/readyz", check=False).stdout == "ok", 120)
    run("create", "namespace", "games")
    run(
        "label",
        "namespace",
        "games",
        *(f"pod-security.kubernetes.io/{mode}=restricted" for mode in ("enforce", "warn")),
    )
    run.flags = flags
    return run


def test_every_object_and_every_pod_is_admitted(kubectl):
    applied = kubectl(
        "apply", "-k", MANIFESTS, "--dry-run=server", "--validate=strict", "-o", "yaml"
    )
    objects = yaml.safe_load(applied.stdout)["items"]
    templates = [each["spec"]["template"] for each in objects if each["kind"] == "Deployment"]
    assert len(templates) == 3
    for template in templates:
        pod = {
            "apiVersion": "v1",
            "kind": "Pod",
            "metadata": {"name": "pod"},
            "spec": template["spec"],
        }
        kubectl("create", "--dry-run=server", "-f", "-", stdin=json.dumps(pod))


def test_the_namespace_does_refuse_a_careless_pod(kubectl):
    assert "violates PodSecurity" in kubectl("run", "pod", "--image=redis", check=False).stderr


def test_front_ends_are_applied_only_once_the_workers_are_up(kubectl, launch):
    def deployments():
        return {
            name.rpartition("oracle-")[2]
            for name in kubectl("get", "deploy", "-o", "name").stdout.split()
        }

    path = f"{Path(program('kubectl')).parent}{os.pathsep}{os.environ['PATH']}"
    script = launch.process(MANIFESTS / "apply", *kubectl.flags, env=os.environ | {"PATH": path})
    script.wait_for_log("Waiting for deployment")
    assert deployments() == {"redis", "worker"}

    up = dict.fromkeys(["replicas", "updatedReplicas", "readyReplicas", "availableReplicas"], 2)
    status = json.dumps({"status": up | {"observedGeneration": 1}})
    kubectl(
        "patch", "deploy/memory-oracle-worker", "--subresource=status", "--type=merge", "-p", status
    )
    assert script.popen.wait(60) == 0
    assert deployments() == {"redis", "worker", "front-end"}
