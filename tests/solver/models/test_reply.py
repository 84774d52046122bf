import json
import random
import statistics
from dataclasses import replace

import pytest

from memory_solver import (
    Bot,
    Game,
    GameState,
    InputError,
    Leave,
    Opponent,
    OraclePlayer,
    Rules,
    Show,
    advise,
    play,
    review,
    validate,
)
from memory_solver.models.memory import Memory
from memory_solver.players.rule_of_thumb import take_or_explore
from tests.support.reference import DATA, PACK
from tests.support.reply_search import ReplySearch
from tests.support.samples import sample

CASES = json.loads((DATA / "replies_and_par.json").read_text())["best_reply"]
FIVE = Opponent(5)


@pytest.mark.parametrize("case", CASES, ids=lambda case: str(case["value"]))
def test_reference_values(case):
    game = Game(size=2 * case["n"], players=case["players"], extra_turn=case["extra_turn"])
    opponent = Opponent(case["opponent"]["M"], case["opponent"]["strategy"])
    advice = advise(game, case["M"], case["objective"], opponent=opponent)
    assert (advice.basis, advice.value) == ("solved", pytest.approx(case["value"], abs=1e-8))


@pytest.mark.parametrize(("mine", "theirs"), [(1, 1), (2, 2), (3, 1), (3, 2), (None, 2)])
@pytest.mark.parametrize("strategy", ["two_new", "one_new"])
@pytest.mark.parametrize(
    "rules",
    [
        {},
        {"to_win": True},
        {"extra_turn": False},
        {"extra_turn": False, "to_win": True},
        {"players": 3},
        {"players": 4, "extra_turn": False},
    ],
    ids=str,
)
def test_a_search_over_real_cards_agrees_wherever_stray_flips_lead(mine, theirs, strategy, rules):
    search, rng = ReplySearch(mine, theirs, strategy, **rules), random.Random(1)
    options = {name: value for name, value in rules.items() if name != "to_win"}
    for count in range(9):
        shown = rng.choices(range(8), k=count)
        game = Game(board=[p // 2 for p in range(8)], flips=list(map(Show, shown)), **options)
        objective = "win" if "to_win" in rules else "margin"
        value = advise(game, mine, objective, opponent=Opponent(theirs, strategy)).value
        assert value == pytest.approx(search.value(4, [divmod(p, 2) for p in shown]), abs=1e-9)


@pytest.mark.parametrize(
    ("pairs", "mine", "theirs", "gap"), [(4, 3, 2, 0.1072), (5, 4, 2, 0.2617), (5, 5, 3, 0)]
)
def test_the_gap_to_every_legal_flip(pairs, mine, theirs, gap):
    solved = advise(Game(size=2 * pairs), mine, opponent=Opponent(theirs)).value
    best = ReplySearch(mine, theirs, "two_new", any_flip=True).value(pairs)
    assert best - solved == pytest.approx(gap, abs=1e-4)


def described_turn(state, memory, rng):
    """Plays `two_new` for seat 1, and returns its flips."""
    flips = []
    while state.player == 1 and not state.finished:
        memory.watch(state)
        flips.append(rng.choice(take_or_explore(state, memory.in_mind(state))[1]))
        state.push(flips[-1])
    return flips


@pytest.mark.parametrize("stray_flips", [0, 9])
def test_games_through_play_give_the_stated_margin(stray_flips):
    rng, errors = random.Random(1), []
    for seed in range(sample(500, 1200)):
        board = rng.sample(list(range(12)) * 2, 24)
        state, flips, memory = GameState(board), [], Memory(5)
        for _ in range(stray_flips and rng.randint(1, stray_flips)):
            flips.append(rng.choice(state.legal_flips()))
            state.push(flips[-1])
        flips += described_turn(state, memory, rng)
        game = Game(board=board, flips=flips)
        expected = advise(game, 7, opponent=FIVE).value + state.scores[0] - state.scores[1]
        while not state.finished:
            for flip in play(game, [Bot(0, capacity=7, opponent=FIVE)], seed=seed).flips:
                state.push(flip.position)
                flips.append(flip.position)
            flips += described_turn(state, memory, rng)
        errors.append(state.scores[0] - state.scores[1] - expected)
    assert abs(statistics.mean(errors)) < 3 * statistics.stdev(errors) / len(errors) ** 0.5


@pytest.mark.parametrize(
    "rules", [{}, {"players": 4}, {"players": 3, "extra_turn": False}], ids=str
)
def test_careless_games_stay_solved_and_the_replys_own_flips_cost_nothing(rules):
    rng = random.Random(1)
    for seed in range(8):
        board = rng.sample(list(range(12)) * 2, 24)
        state, flips, own = GameState(board, Rules(**rules)), [], []
        bot = OraclePlayer(9, passing="always", opponent=FIVE, seed=seed)
        while not state.finished and len(flips) < 50:
            own.append(rng.random() < 0.5)
            flips.append(bot.choose(state) if own[-1] else rng.choice(state.legal_flips()))
            state.push(flips[-1])
        costs = [
            f.cost for f in review(Game(board=board, flips=flips, **rules), 9, opponent=FIVE).flips
        ]
        assert {cost for cost, by_bot in zip(costs, own, strict=True) if by_bot} == {0}
        assert max(costs) > 0


@pytest.mark.parametrize("snapshots", [False, True])
def test_two_bots_that_underrate_each_other_still_finish(snapshots):
    for seed in range(30):
        game = Game(board=random.Random(seed).sample(list(range(8)) * 2, 16))
        while not (verdict := validate(game)).finished:
            assert verdict.state.flips_made < 1000
            game = replace(game, start=verdict.state, flips=[]) if snapshots else game
            position = advise(game, opponent=Opponent(2 + seed % 5), seed=seed).position
            game = replace(game, flips=[*game.flips, position])


@pytest.mark.parametrize(
    ("game", "capacity", "objective", "theirs"),
    [
        (Game(size=24), 5, None, 7),
        (Game(size=24), 7, None, 0),
        (Game(size=24), 7, None, None),
        (Game(size=24), 12, None, 10),
        (Game(size=40), 13, None, 5),
        (Game(size=74), 7, None, 5),
        (Game(size=24, players=5), 7, None, 5),
        (Game(size=24, players=3), 7, "win", 5),
        (Game(size=72, players=4, extra_turn=False), None, None, 9),
    ],
)
def test_outside_the_limits_advice_is_as_without_an_opponent(game, capacity, objective, theirs):
    advice = advise(game, capacity, objective, opponent=Opponent(theirs), seed=1)
    assert advice == advise(game, capacity, objective, seed=1)._replace(
        basis="heuristic", value=None
    )


def test_the_last_player_left_gets_solved_advice():
    assert advise(Game(size=8, flips=[Leave(1)]), 7, opponent=FIVE).basis == "solved"


def test_a_stand_in_never_waits_for_a_slow_table():
    assert (
        advise(Game(match="rank", board=PACK), 7, opponent=FIVE, tables=None).basis == "heuristic"
    )


@pytest.mark.parametrize(
    ("players", "opponent", "field"),
    [
        (2, Opponent(-1), "opponent.M"),
        (2, Opponent(5, "zwick"), "opponent.strategy"),
        (1, FIVE, "opponent"),
    ],
)
def test_an_opponent_that_cannot_exist(players, opponent, field):
    with pytest.raises(InputError) as refusal:
        advise(Game(size=8, players=players), opponent=opponent)
    assert refusal.value.field == field
