"""Passwords, TLS, Sentinel and Cluster, all real and on loopback."""

import time
from urllib.parse import quote

import pytest
import redis as redis_py
import trustme

from tests.support.processes import eventually, free_port
from tests.support.reference import standard_deck

PASSWORD = "hunter2/with@signs"
LOGIN = f":{quote(PASSWORD, safe='')}@"


def assert_a_job_goes_round(server, capacity):
    before = server.metric("table_hits_total", tier="redis")
    assert server.rest.ask_patiently("advise", standard_deck(capacity))["basis"] == "solved"
    assert server.metric("table_hits_total", tier="redis") == before + 1


def assert_no_secret_shows(*processes):
    for process in processes:
        assert "hunter2" not in process.log + str(process.metrics())


def test_tls_with_a_password(launch):
    authority, ca, pem = trustme.CA(), launch.folder / "ca.pem", launch.folder / "server.pem"
    authority.cert_pem.write_to_path(ca)
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    tls = ["--tls-cert-file", pem, "--tls-key-file", pem, "--tls-auth-clients", "no", "--port", 0]
    redis = launch.redis(*tls, "--requirepass", PASSWORD, port_option="--tls-port")
    url = f"rediss://{LOGIN}127.0.0.1:{redis.port}/2"

    server, worker = launch.front_end_and_worker(f"{url}?ssl_ca_certs={ca}", log_level="debug")
    assert_a_job_goes_round(server, 3)
    distrustful = launch.front_end(redis_url=url)
    assert "CERTIFICATE_VERIFY_FAILED" in distrustful.log
    assert_no_secret_shows(server, worker, distrustful)


def test_a_wrong_password_is_named_but_not_shown(launch):
    redis = launch.redis("--requirepass", "another")
    url = f"redis://{LOGIN}127.0.0.1:{redis.port}"
    server, worker = launch.front_end_and_worker(url)
    assert "AuthenticationError" in server.log
    assert server.rest.ask("move", {"n": 26, "k": 5, "M": 7})["move"] == 1
    assert_no_secret_shows(server, worker)


@pytest.mark.parametrize(
    "url",
    [
        "redis://:hunter2/x@127.0.0.1:1",
        "redis://:hunter2#x@127.0.0.1:1",
        "http://:hunter2@127.0.0.1:1",
        "redis+sentinel://:hunter2@127.0.0.1:1",
        "redis://:hunter2@127.0.0.1:1?protocol=3",
        "redis://:1?hunter2@127.0.0.1:1",
    ],
)
def test_an_unreadable_url_is_not_quoted(launch, url):
    result = launch.cli("worker", "--redis-url", url)
    assert result.returncode == 2
    assert "the Redis URL cannot be read" in result.stderr
    assert "hunter2" not in result.stderr


def test_a_sentinel_failover(launch):
    auth = ["--requirepass", PASSWORD, "--masterauth", PASSWORD, "--repl-diskless-sync-delay", 0]
    master = launch.redis(*auth)
    replica = launch.redis(*auth, "--replicaof", "127.0.0.1", master.port)
    replica_client = redis_py.Redis("127.0.0.1", replica.port, password=PASSWORD)
    eventually(lambda: replica_client.info()["master_link_status"] == "up")
    config = f"""
        requirepass hunter2-sentinel
        sentinel monitor oracle 127.0.0.1 {master.port} 2
        sentinel auth-pass oracle {PASSWORD}
        sentinel down-after-milliseconds oracle 1000
        sentinel failover-timeout oracle 3000
    """
    sentinels = [launch.redis("--sentinel", config=config) for _ in range(3)]
    for sentinel in sentinels:
        sentinel.wait_for_log(r"(?s)\+sentinel sentinel.*\+sentinel sentinel")
    hosts = ",".join(f"127.0.0.1:{port}" for port in (sentinels[0].port, free_port()))
    url = f"redis+sentinel://{LOGIN}{hosts}/oracle?sentinel_password=hunter2-sentinel"
    server, worker = launch.front_end_and_worker(url, job_lease_seconds=3)
    assert_a_job_goes_round(server, 3)

    # The other sentinels were learned, not listed.
    sentinels[0].kill()
    master.kill()
    assert_a_job_goes_round(server, 4)
    assert replica_client.info()["role"] == "master"
    assert replica_client.keys("*fours-margin/n13-M4")
    assert_no_secret_shows(server, worker)


def start_cluster(launch, *options, spares=0):
    """Three nodes that share the slots, and then the spare ones."""
    bus_ports = [free_port() for _ in range(3 + spares)]
    nodes = [
        launch.redis(
            *("--cluster-enabled", "yes", "--cluster-config-file", f"nodes-{bus}.conf"),
            *("--cluster-port", bus, *options),
        )
        for bus in bus_ports
    ]
    for node, slots in zip(nodes, [(0, 5460), (5461, 10922), (10923, 16383)], strict=False):
        node.client.execute_command("CLUSTER ADDSLOTSRANGE", *slots)
    for node in nodes:
        node.client.execute_command("CLUSTER MEET", "127.0.0.1", nodes[0].port, bus_ports[0])
    for node in nodes:
        node.wait_for_log("Cluster state changed: ok")
    return nodes


def test_the_only_node_in_the_url_may_die(launch):
    options = ("--cluster-node-timeout", 2000, "--repl-diskless-sync-delay", 0)
    named, *others, replica = start_cluster(launch, *options, spares=1)
    eventually(lambda: f"127.0.0.1:{named.port}" in replica.client.execute_command("CLUSTER NODES"))
    replica.client.execute_command(
        "CLUSTER REPLICATE", named.client.execute_command("CLUSTER MYID")
    )
    eventually(lambda: replica.client.info().get("master_link_status") == "up")
    for node in others:
        eventually(lambda node=node: "slave" in str(node.client.execute_command("CLUSTER NODES")))
    server, worker = launch.front_end_and_worker(f"redis+cluster://127.0.0.1:{named.port}")
    assert_a_job_goes_round(server, 3)

    named.kill()
    eventually(lambda: replica.client.info()["role"] == "master")
    assert_a_job_goes_round(server, 4)
    eventually(lambda: server.metric("redis_up") == worker.metric("redis_up") == 1)


def test_a_url_that_does_not_fit_its_redis_names_the_cure(launch):
    node, single = start_cluster(launch)[0], launch.redis()
    for url, cure in (
        (node.url, "redis+cluster://"),
        (f"{node.url}/2", "redis+cluster://"),
        (f"redis+cluster://127.0.0.1:{single.port}", "redis://"),
    ):
        assert f"start the URL with {cure}" in launch.front_end(redis_url=url).log
    result = launch.cli("worker", "--redis-url", f"redis+cluster://127.0.0.1:{node.port}/3")
    assert (result.returncode, "only database 0" in result.stderr) == (2, True)


def test_an_idle_worker_sends_a_cluster_few_commands(launch):
    nodes, seconds = start_cluster(launch), 18

    def commands():
        return sum(node.client.info("stats")["total_commands_processed"] for node in nodes)

    launch.worker(f"redis+cluster://127.0.0.1:{nodes[0].port}")
    time.sleep(2)
    before = commands()
    time.sleep(seconds)
    assert commands() - before - len(nodes) < 2 * seconds


def test_a_three_node_cluster(launch):
    nodes = start_cluster(launch)
    server, _ = launch.front_end_and_worker(
        f"redis+cluster://127.0.0.1:{nodes[0].port}", redis_timeout_seconds=1
    )
    for capacity in range(6):
        assert_a_job_goes_round(server, capacity)
    assert sum(bool(node.client.keys("*:table/*")) for node in nodes) > 1

    request = {"n": 36, "games": 60_000, "players": [{"M": 7}, {"M": 5}]}
    result = eventually(
        lambda: server.rest.ask_patiently("create_simulation", request)["result"], 180
    )
    assert result["games"] == request["games"]

    nodes[1].freeze()
    assert server.rest.ask("move", {"n": 26, "k": 5, "M": 7})["move"] == 1
    eventually(lambda: server.metric("redis_up") == 0)
    nodes[1].thaw()
    assert_a_job_goes_round(server, 6)
