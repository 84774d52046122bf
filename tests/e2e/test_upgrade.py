"""During an upgrade, this release and the last one serve the same games side by side."""

import random

import pytest

from tests.support.releases import last_release

BOARD = list("abcdef") * 2


@pytest.fixture(scope="module")
def old(launch_for_session, tmp_path_factory):
    python = last_release(tmp_path_factory.mktemp("release"))
    return launch_for_session.front_end(command=[*python, "-m", "memory_oracle"])


def events(rng, state):
    lying = [at for at in range(len(BOARD)) if at not in state.get("taken", ())]
    hint = {"event": "show", "position": rng.choice(lying)}
    leave = [] if state.get("left") else [{"event": "leave", "player": 2}]
    return rng.choice([[], [hint], [hint | {"player": 0}], [{"event": "skip"}], leave])


@pytest.mark.parametrize("transport", ["rest", "grpc"])
def test_a_game_alternates_between_the_releases(front_end, old, transport):
    game = {"board": BOARD, "players": 3}
    for seed in range(10):
        rng, answer, history = random.Random(seed), {"state": {}, "finished": False}, []
        while not answer["finished"]:
            client = getattr(rng.choice([front_end, old]), transport)
            now = game | {"start": answer["state"], "flips": events(rng, answer["state"])}
            now["flips"].append(client.ask("advise", now | {"level": 6, "seed": seed})["position"])
            answer, history = client.ask("validate", now), history + now["flips"]
            assert answer["legal"]
        whole = front_end.rest.ask("validate", game | {"flips": history})
        assert whole["state"]["scores"] == answer["state"]["scores"]


def test_a_preview_from_the_last_release_goes_on_here(front_end, old):
    game, asked = {"board": BOARD, "preview": True}, {"level": 6, "seed": 1}
    start = old.rest.ask("validate", game)["state"]
    assert front_end.rest.ask("advise", game | asked | {"start": start}) == front_end.rest.ask(
        "advise", game | asked
    )
