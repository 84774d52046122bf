import random
import statistics
from dataclasses import dataclass, replace

import pytest

from memory_solver import (
    Bot,
    Flip,
    Game,
    GameState,
    Opponent,
    Rules,
    Show,
    advise,
    play,
    review,
    validate,
)
from memory_solver.game.replay import Replay
from memory_solver.game.setup import SetUp
from memory_solver.models.every_rule.layout import count_positions, every_position
from memory_solver.models.registry import MODELS
from memory_solver.players import oracle
from memory_solver.players.oracle import OraclePlayer
from tests.support.mixes import Mix
from tests.support.play import game_at
from tests.support.reference import EVERY_RULE
from tests.support.rule_search import Card, RuleSearch, lying_cards
from tests.support.samples import sample

UNCACHED_MODELS = oracle._models.__wrapped__

LEVEL_9 = Opponent()


def no_table(spec):
    raise LookupError(spec)


@pytest.mark.parametrize("case", EVERY_RULE["every_rule"], ids=lambda case: case["name"])
@pytest.mark.parametrize("objective", ["margin", "win", "solo"])
def test_reference_values(case, objective):
    advice = advise(Game(**case["game"], players=1 + (objective != "solo")), None, objective)
    assert (advice.basis, advice.value) == ("solved", pytest.approx(case[objective], abs=1e-8))


class TakesAtOnce(RuleSearch):
    def flips(self, cards, up, showed, seat=0, lead=0, after_pass=False):
        flips = super().flips(cards, up, showed, seat, lead, after_pass)
        to_take = [] if seat else self._cards_to_take(cards, up, flips)
        return {at: flips[at] for at in to_take} or flips


@pytest.mark.parametrize(
    ("case", "gain"),
    list(zip(EVERY_RULE["reply_to_level_9"], [0, 2.1729e-5, 1.07677e-4], strict=True)),
)
def test_the_reference_replies_take_every_known_pair_at_once_and_leaving_one_can_gain(case, gain):
    game, cards = (
        Game(size=24, players=case["players"]),
        tuple(Card(k // 2, 0, False) for k in range(24)),
    )
    restricted, free = (
        search(game, "margin", game.players, True).value(cards)
        for search in (TakesAtOnce, RuleSearch)
    )
    assert restricted == pytest.approx(case["margin"], abs=1e-8)
    assert advise(game, opponent=LEVEL_9).value == pytest.approx(free, abs=1e-12)
    assert free == pytest.approx(case["margin"] + gain, abs=1e-8)


def searched_flips(mix, search):
    """The value of each card that may be chosen, as the small referee has the game."""
    referee, state = mix.referee, validate(mix.game).state
    lying, cards = lying_cards(referee)
    lead = 2 * referee.scores[referee.on] - sum(
        score for player, score in enumerate(referee.scores) if player not in referee.gone
    )
    flips = search.flips(
        cards,
        tuple(map(lying.index, referee.up)),
        showed=bool(referee.up) and not state.face_up_seen_before,
        lead=lead if search.objective == "win" else 0,
        after_pass=state.last_miss_seen_before and search.twins,
    )
    sign = -1 if search.players == 1 else 1
    return {lying[at]: value for at, value in flips.items()}, sign


@pytest.mark.parametrize("first_seed", [0, 80])
def test_a_search_over_real_cards_agrees_at_every_position_under_any_mix_of_rules(first_seed):
    compared = 0
    for seed in range(first_seed, first_seed + sample(55, 80)):
        mix, searches = Mix(seed), {}
        if mix.game.together:
            continue
        to_win, replies = mix.rng.random() < 0.4, mix.rng.random() < 0.4
        while len(mix.faces) <= 10 and len(mix.game.flips) < 16 and not mix.referee.finished:
            players = mix.referee.players - len(mix.referee.gone)
            objective = {1: "solo", 2: "win" if to_win else "margin"}.get(players, "margin")
            opponent = LEVEL_9 if players > 2 or (replies and players == 2) else None
            search = searches.setdefault(
                players, RuleSearch(mix.game, objective, players, opponent)
            )
            values, sign = searched_flips(mix, search)
            best = max(values.values())

            game = mix.game
            if seed % 2:
                game = replace(game, start=validate(game).state, flips=[])
            advice = advise(game, None, objective, opponent=opponent, passing="always")
            assert sign * advice.value == pytest.approx(best, abs=1e-9), seed
            assert all(values[at] > best - 1e-9 for at in advice.candidates), seed

            mix.play(action := mix.any_action())
            if "event" not in action and action["position"] in values:
                one_flip = replace(game, flips=[*game.flips, mix.game.flips[-1]])
                found = review(one_flip, None, objective, opponent=opponent, passing="always")
                cost = found.flips[-1].cost
                assert cost == pytest.approx(best - values[action["position"]], abs=1e-8), seed
            compared += 1
    assert compared > sample(200, 300)


@pytest.mark.parametrize(
    ("objective", "players", "opponent"),
    [("margin", 2, None), ("win", 2, None), ("solo", 1, None), ("margin", 2, Opponent(8))],
)
def test_an_older_model_of_the_same_game_agrees(monkeypatch, objective, players, opponent):
    rng, older = random.Random(1), ["reply"] if opponent else ["pairs", "fours"]
    for _ in range(150):
        lefts = rng.choices([2] if opponent else rng.choice([[2], [2, 4]]), k=rng.randint(1, 6))
        keys = [(rng.choice([0, 1, rng.randint(0, left)]), left) for left in lefts]
        slots, unseen = [key for key in keys if key[0]], [left for known, left in keys if not known]
        game, values = (
            game_at(slots, unseen, rng.randint(-1, 1) * (players - 1), players=players),
            [],
        )
        for names in (older, ["every_rule"]):

            def table_for(setting, names=names):
                setting = setting._replace(set_up=SetUp(((max(lefts), 7),)))  # noqa: B023
                specs = (model.covering(setting) for model in MODELS if model.model in names)
                return next(filter(None, specs), None)

            monkeypatch.setattr(oracle, "table_for", table_for)
            monkeypatch.setattr(oracle, "_models", UNCACHED_MODELS)
            advice = advise(game, None, objective, opponent=opponent)
            assert advice.basis == "solved"
            values.append(advice.value)
        assert values[0] == pytest.approx(values[1], abs=1e-9), keys


@pytest.mark.parametrize(
    ("players", "rules"),
    [
        (2, {}),
        (3, {}),
        (4, {}),
        (3, {"group_size": 3}),
        (2, {"sides": [0] * 6 + [1] * 6, "extra_turn": False}),
    ],
    ids=str,
)
def test_games_against_level_9_give_the_stated_margin(players, rules):
    rng, margins = random.Random(1), []
    size = rules.get("group_size", 2)
    keys = range(6 if rules else 12)
    # With two players level 10 expects its twin, unless it is told.
    bots = [Bot(0, 10) if players > 2 else Bot(0, 10, objective="margin", opponent=LEVEL_9)]
    bots += [Bot(seat, 9) for seat in range(1, players)]
    for seed in range(sample(250, 400)):
        board = [key for _ in range(size) for key in keys]
        board = (
            rng.sample(keys, 6) + rng.sample(keys, 6)
            if "sides" in rules
            else rng.sample(board, len(board))
        )
        game = Game(board=board, players=players, **rules)
        mine, *others = play(game, bots, seed=seed).verdict.state.scores
        margins.append(mine - statistics.mean(others))
    error = statistics.mean(margins) - advise(game, opponent=LEVEL_9).value
    assert abs(error) < 3 * statistics.stdev(margins) / len(margins) ** 0.5


def test_in_company_that_reply_is_the_default():
    game = Game(board=list(range(12)) * 2, players=3, flips=range(5))
    reply = advise(game, opponent=LEVEL_9, seed=1)
    assert advise(game, level=10, seed=1) == advise(game, seed=1) == reply


@pytest.mark.parametrize(
    "player",
    [{"capacity": m} for m in (1, 2, 3, 5, None)]
    + [{"level": 9}, {"level": 10}, {"opponent": LEVEL_9}],
    ids=str,
)
def test_a_known_dud_is_never_turned(player):
    checked = 0
    for seed in range(sample(40, 80)):
        mix = Mix(seed)
        if not mix.game.duds or (mix.game.players == 1 and "opponent" in player):
            continue
        while len(mix.game.flips) < 14 and not mix.referee.finished:
            advice = advise(mix.game, **player, seed=seed)
            duds = {at for at in mix.referee.shown if mix.faces[at] in mix.game.duds}
            assert not duds & {advice.position, *advice.candidates}, seed
            checked += bool(duds)
            mix.play(mix.any_action())
    assert checked > 40


def test_a_review_never_calls_a_known_dud_best():
    game = Game(board=["bomb", *"abcd" * 2], duds=["bomb"], flips=[0, 1, 2, 0, 0, 1])
    for capacity in (3, None):
        for flip in review(game, capacity).flips[3:5]:
            assert flip.best_position != 0
            assert "match nothing" in flip.comment


def test_a_memory_that_can_never_fill_is_perfect_recall():
    game = Game(size=13, group_size=3, duds=["bomb"], flips=[Flip(0, "a")])
    assert advise(game, 5).value == advise(game).value is not None
    assert advise(game, 4).basis == "heuristic"


@pytest.mark.parametrize(
    ("game", "objective"),
    [
        (Game(size=76, duds=list("abcd")), "margin"),
        (Game(size=52, sides=[0, 1] * 26, extra_turn=False), "margin"),
        (Game(size=54, group_size=3, turn_all=True), "margin"),
        (Game(size=52, match="rank", group_size=4, players=1), "solo"),
        (Game(size=54, match="rank", jokers=True), "margin"),
        (Game(size=36, match="rank", jokers=True, duds=["bomb"] * 2), "win"),
        (Game(size=36, sides=[0, 1] * 18), "win"),
    ],
)
def test_the_stated_sizes_ask_for_a_table(game, objective):
    with pytest.raises(LookupError, match="EveryRuleSpec"):
        advise(game, None, objective, tables=no_table)


def test_past_the_budget_advice_is_heuristic_at_once_until_the_board_has_shrunk():
    board, tables = [key // 8 for key in range(104)], set()
    assert advise(Game(board=board), tables=no_table).basis == "heuristic"
    for taken in range(0, 104, 2):
        state = GameState(board, Rules(extra_turn=False))
        for position in range(taken):
            state.push(position)
        tables.add(tuple(spec for _, spec, _ in OraclePlayer().models(state)))
    assert () in tables
    assert 1 <= len(tables - {()}) <= 4


def test_the_positions_are_counted_before_they_are_listed():
    for seed in range(100):
        state = Replay(replace(Mix(seed).game, players=2), timed=False).state
        board = state.deck.set_up
        assert every_position(board)[1].shape[1] == count_positions(board)


def test_a_new_rule_is_not_solved_until_a_model_claims_it():
    @dataclass(frozen=True, kw_only=True)
    class NewRules(Rules):
        moving_cards: bool = False

    for moving_cards in (False, True):
        state = GameState(list("abab"), NewRules(moving_cards=moving_cards))
        state.push(Show(0))
        assert (not OraclePlayer().models(state)) == moving_cards
