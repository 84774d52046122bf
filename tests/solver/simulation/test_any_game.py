import subprocess
import sys
from dataclasses import replace

import pytest

from memory_solver import (
    Game,
    GameState,
    InputError,
    Matchup,
    Opponent,
    Player,
    Results,
    advise,
    player_at_level,
    simulate,
    validate,
)
from memory_solver.simulation.library_loop import LibraryLoop
from memory_solver.simulation.run import results_of
from tests.support.mixes import Mix
from tests.support.people import DECKS
from tests.support.recording import Recorder
from tests.support.samples import sample


def levels(*numbers):
    return [Player(level=number) for number in numbers]


def test_the_loops_games_pass_the_referee_under_any_mix_of_rules():
    for seed in range(300):
        mix = Mix(seed)
        seats = mix.rng.choice([1, 3, 4, 16])
        players = levels(*mix.rng.choices([0, 2.5, 6, 9], k=seats))
        matchup = Matchup.on(mix.game, players, seed, preview=seed % 3 == 0)
        game, results = Recorder(matchup, matchup.most_attempts).record(seed)
        verdict = validate(game)
        assert (verdict.legal, verdict.finished) == (True, not results.cut_off), seed
        assert tuple(verdict.state.scores) == results.score_sums
        assert len(verdict.attempts) == results.attempts.mean
        assert results.draws == (len(verdict.winners) > 1) or results.cut_off
        assert results == simulate(matchup, 1, seed)


def test_level_9_makes_only_flips_that_the_librarys_level_9_might():
    for seed in range(200):
        matchup = Matchup.on(Mix(seed).game, levels(9, 9, 9), preview=seed % 5 == 0)
        game, player = Recorder(matchup, 1000).record(seed)[0], player_at_level(9)
        state = GameState(game.board, matchup.board.rules(matchup.board.laid_out(), 3))
        for action in game.flips:
            assert not isinstance(action, int) or action in player.decide(state).candidates, seed
            state.push(action)


def test_with_sides_a_game_starts_on_either_and_no_known_dud_is_turned():
    game = Game(board=list("abcxxabcxx"), sides=[0] * 5 + [1] * 5, duds=["x"])
    loop, on_side_0 = Recorder(Matchup.on(game, levels(9)), 1000), 0
    for number in range(1000):
        played = loop.record(number)[0]
        duds = [at for at in played.flips if played.board[at] in played.duds]
        assert len(duds) == len(set(duds)), number
        on_side_0 += played.sides[played.flips[0]] == 0
    assert 450 < on_side_0 < 550


@pytest.mark.parametrize(
    ("name", "together"), [*((name, False) for name in DECKS), ("duds", True), ("triples", True)]
)
@pytest.mark.many_games
def test_forgetful_levels_fare_as_the_librarys_do(name, together):
    game = Game(**DECKS[name], together=together, extra_turn=len(name) % 2)
    matchup = Matchup.on(game, levels(8, 7, 6.5), preview=len(name) < 6)
    fast = simulate(matchup, 100_000)
    slow = results_of(
        LibraryLoop(matchup, matchup.most_attempts), matchup, range(sample(1000, 10_000))
    )
    for ours, theirs in ((fast.margin, slow.margin), (fast.attempts, slow.attempts)):
        assert ours.mean == pytest.approx(theirs.mean, abs=1.7 * theirs.ci95)


def test_level_10_gains_on_level_9_what_its_table_says():
    game = Game(size=12, players=3)
    margin = simulate(Matchup.on(game, levels(10, 9, 9)), 1000).margin
    assert margin.mean == pytest.approx(
        advise(game, opponent=Opponent()).value, abs=1.5 * margin.ci95
    )


def test_twins_end_on_two_passes_with_the_solved_margin():
    game = Game(size=11, duds=["bomb"])
    results = simulate(Matchup.on(game, [Player(), Player()]), 1000)
    assert results.stalemates > 0
    assert results.margin.mean == pytest.approx(advise(game).value, abs=1.5 * results.margin.ci95)


@pytest.mark.parametrize("players", [levels(3), levels(1, 5, 9), [Player(capacity=2), *levels(4)]])
def test_any_split_gives_the_same_results_and_another_seed_does_not(players):
    matchup = Matchup.on(Game(size=9, group_size=3), players, seed=-5)
    parts = [simulate(matchup, games, first) for first, games in ((41, 19), (0, 1), (1, 40))]
    whole = simulate(matchup, 60)
    assert Results.total(parts) == whole != simulate(replace(matchup, seed=6), 60)
    first, *others = whole.scores
    assert whole.margin.mean == pytest.approx(first - sum(others) / max(len(others), 1))


def test_two_on_plain_pairs_play_the_same_games_however_the_deck_is_written():
    players = (Player(capacity=3), Player(level=10))
    assert simulate(Matchup.on(Game(board=list("abcd") * 2), players), 99) == simulate(
        Matchup(4, players), 99
    )


@pytest.mark.parametrize(
    ("game", "players", "games", "field"),
    [
        (Game(size=6), [], 1, "players"),
        (Game(size=6), levels(1) * 17, 1, "players"),
        (Game(size=6, group_size=3), [Player("zwick")], 1, "players[0]"),
        (Game(size=2002), levels(1), 1, "size"),
        (Game(size=202), levels(10, 1, 1), 1, "size"),
        (Game(size=24), levels(10, 1, 1), 40_000, "games"),
    ],
)
def test_limits(game, players, games, field):
    with pytest.raises(InputError) as refusal:
        simulate(Matchup.on(game, players), games)
    assert refusal.value.field == field


@pytest.mark.parametrize(
    "game",
    [
        Game(board=[*range(70)] * 2),
        Game(board=[*range(45)] * 3, group_size=3),
        Game(board=["a"] * 6 + ["b"] * 150 + [*range(20)] * 2),
        Game(board=(["a"] * 3 + ["b"] * 70 + [*range(20)]) * 2, sides=[0] * 93 + [1] * 93),
    ],
)
def test_keys_that_reach_across_the_words_of_a_mask(game):
    matchup, player = Matchup.on(game, levels(9, 9)), player_at_level(9)
    for number in range(5):
        played = Recorder(matchup, 1000).record(number)[0]
        state = GameState(played.board, matchup.board.rules(matchup.board.laid_out(), 2))
        for position in played.flips:
            assert position in player.decide(state).candidates
            state.push(position)
        assert state.finished


def test_a_rule_that_the_loop_was_not_told_of_is_an_error():
    program = """
from memory_solver.game.setup import SetUp
SetUp._fields += ("wild_cards",)
import memory_solver.simulation.compiled_loop
"""
    ended = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert "does not play by the rule wild_cards" in ended.stderr
