import itertools
import random
import statistics
from dataclasses import replace

import pytest

from memory_solver import (
    InputError,
    Matchup,
    Objective,
    Player,
    Results,
    Strategy,
    advise,
    best_move,
    simulate,
    validate,
)
from memory_solver.simulation.run import loop_for, results_of
from tests.support import duel
from tests.support.recording import Recorder
from tests.support.reference import COMPUTED
from tests.support.samples import sample

GAMES = 40_000
ODD_PLAYERS = [
    Player(Strategy.MARGIN, 0),
    Player(Strategy.ONE_NEW, 1),
    Player(Strategy.ZWICK, 2, sigma=3),
    Player(Strategy.WIN, 4, decay=0.3),
    Player(Strategy.MARGIN, 7),
    Player(Strategy.TWO_NEW, None, sigma=2, decay=1),
    Player(Strategy.WIN, None),
]


def assert_agrees(estimate, value):
    # One and a half 95% intervals is three standard errors: many figures are compared here.
    assert abs(estimate.mean - value) <= 1.5 * estimate.ci95


@pytest.mark.parametrize("capacity", [0, 1, 2, 3, 7, None])
@pytest.mark.parametrize("n", [2, 3, 6, 16])
def test_two_margin_players_score_the_solvers_value(n, capacity):
    player = Player(Strategy.MARGIN, capacity)
    assert_agrees(
        simulate(Matchup(n, (player, player)), GAMES).margin, best_move(n, 0, capacity).value
    )


@pytest.mark.parametrize(("n", "capacity"), [(4, None), (5, 3), (7, 7), (12, 4)])
def test_two_win_players_win_as_often_as_the_solver_says(n, capacity):
    player = Player(Strategy.WIN, capacity)
    tally = simulate(Matchup(n, (player, player)), GAMES)
    edge = (tally.first_wins - tally.second_wins) / GAMES
    assert edge == pytest.approx(best_move(n, 0, capacity, Objective.WIN).value, abs=3 / GAMES**0.5)


@pytest.mark.parametrize(
    ("n", "value"), COMPUTED["margin_player_first_against_zwick_both_M7"].items()
)
def test_margin_against_zwick(n, value):
    players = Player(Strategy.MARGIN, 7), Player(Strategy.ZWICK, 7)
    assert_agrees(simulate(Matchup(int(n), players), 100_000).margin, value)


@pytest.mark.parametrize("starter", [duel.WIN, duel.MARGIN])
@pytest.mark.many_games
def test_win_against_margin_agrees_with_the_exact_result(starter):
    games, seats = 400_000, -1 if starter == duel.MARGIN else 1
    players = (Player(Strategy.WIN, 7), Player(Strategy.MARGIN, 7))[::seats]
    tally = simulate(Matchup(26, players), games)
    edge = seats * (tally.first_wins - tally.second_wins) / games
    assert edge == pytest.approx(duel.win_players_edge(26, 7, starter), abs=3 / games**0.5)


def test_any_split_of_the_games_gives_the_same_total_and_another_seed_does_not():
    matchup = Matchup(9, (ODD_PLAYERS[2], ODD_PLAYERS[3]), seed=-5)
    parts = [simulate(matchup, games, first) for first, games in ((701, 299), (0, 1), (1, 700))]
    assert (
        Results.total(parts) == simulate(matchup, 1000) != simulate(replace(matchup, seed=6), 1000)
    )


@pytest.mark.parametrize("players", list(itertools.product(ODD_PLAYERS, repeat=2)), ids=str)
def test_recorded_games_pass_the_referee_with_the_same_scores(players):
    simulator = Recorder(Matchup(9, players), 2000)
    for number in range(15):
        game, results = simulator.record(number)
        verdict, tally = validate(game), results
        assert (tuple(verdict.state.scores), len(verdict.attempts)) == (
            results.score_sums,
            results.attempts.mean,
        )
        first, second = verdict.state.scores
        assert verdict.legal
        assert (first - second, verdict.finished) == (tally.margin.mean, not tally.stalemates)
        assert tally == simulate(Matchup(9, players), 1, number)
        assert not tally.cut_off


@pytest.mark.parametrize("capacities", [(0, 3), (1, 2), (4, 4), (3, None)])
def test_each_player_acts_on_a_memory_of_their_own(capacities):
    """Every flip is one that the advisor, with its plain Python memory, would make."""
    simulator = Recorder(Matchup(8, tuple(Player(Strategy.MARGIN, m) for m in capacities)), 2000)
    for number in range(10):
        game = simulator.record(number)[0]
        for index, position in enumerate(game.flips):
            so_far = replace(game, flips=game.flips[:index])
            capacity = capacities[validate(so_far).state.player]
            assert position in advise(so_far, capacity, passing="always").candidates


@pytest.mark.parametrize("decay", [0.2, 0.6])
def test_decay_forgets_each_card_with_its_chance(decay):
    """After the opening miss and the opponent's, one pair may be known. Is it taken?"""
    players = Player(Strategy.TWO_NEW, None, decay=decay), Player(Strategy.TWO_NEW, 0)
    simulator, chances, taken = Recorder(Matchup(30, players), 3), 0, 0
    for number in range(sample(10_000, 20_000)):
        game = simulator.record(number)[0]
        cards = [game.board[position] for position in game.flips[:4]]
        if (
            len(set(game.flips[:4])) == 4
            and len(set(cards)) == 3
            and cards[0] != cards[1]
            and cards[2] != cards[3]
        ):
            chances += 1
            pair = {p for p in game.flips[:4] if cards.count(game.board[p]) == 2}
            taken += set(game.flips[4:6]) == pair
    # One card of that pair has lasted through two turns, and the other through one.
    assert taken / chances == pytest.approx((1 - decay) ** 3, abs=0.04)


def test_a_fluctuating_capacity_is_never_below_two():
    def tally(player):
        return simulate(Matchup(10, (player, Player(Strategy.TWO_NEW, 2))), GAMES)

    floor = tally(Player(Strategy.TWO_NEW, 1, sigma=1)).margin
    assert_agrees(floor, tally(Player(Strategy.TWO_NEW, 2)).margin.mean)
    assert tally(Player(Strategy.TWO_NEW, 2, sigma=3)).margin.mean > floor.mean + 1


def test_a_memory_that_shrinks_loses_its_oldest_cards_before_the_turn():
    n, capacity, sigma = 12, 8, 8

    def attempts_in_a_game(rng):
        lying, attempts = list(range(2 * n)), 0
        memories, rooms = [[], []], [capacity, capacity]

        def see(card):
            for known, room in zip(memories, rooms, strict=True):
                known[:] = [each for each in known if each != card] + [card]
                keep(known, room)
            return card

        def keep(known, room):
            keys = list(dict.fromkeys(each // 2 for each in reversed(known)))[:room]
            known[:] = [each for each in known if each // 2 in keys]

        def new_card(known):
            return see(rng.choice([card for card in lying if card not in known]))

        seats = itertools.cycle((0, 1))
        while lying:
            seat = next(seats)
            known, rooms[seat] = memories[seat], max(2, capacity + rng.randint(-sigma, sigma))
            keep(known, rooms[seat])
            while lying:
                attempts += 1
                first = next((card for card in known if card ^ 1 in known), None)
                first = new_card(known) if first is None else see(first)
                if first ^ 1 not in known and new_card(known) != first ^ 1:
                    break
                for cards in (lying, *memories):
                    cards[:] = [card for card in cards if card // 2 != first // 2]
        return attempts

    plain = [attempts_in_a_game(random.Random(seed)) for seed in range(2000)]
    player = Player(Strategy.TWO_NEW, capacity, sigma=sigma)
    compiled = simulate(Matchup(n, (player, player)), 50_000).attempts.mean
    error = statistics.stdev(plain) / len(plain) ** 0.5
    assert compiled == pytest.approx(statistics.mean(plain), abs=3 * error)


def test_games_that_are_cut_off_at_the_cap_are_counted():
    matchup = Matchup(10, (Player(capacity=0), Player(capacity=0)))
    tally = results_of(loop_for(matchup, most_attempts=80), matchup, range(1000))
    assert 0 < tally.cut_off < tally.games == tally.first_wins + tally.second_wins + tally.draws
    assert (tally.is_cut_short, tally.attempts.mean) == (True, None)


def test_intervals():
    tally = Results(100, (50, 50), (0, 0), 0, 0, margin_squares=99, games_by_attempts={})
    assert tally.margin == pytest.approx((0, 0.196), abs=1e-3)
    assert tally.share(50) == pytest.approx((0.5, 0.0962), abs=1e-4)
    assert tally.share(0) == pytest.approx((0, 0.0370), abs=1e-4)
    assert tally._replace(games=1, score_sums=(3, 0), margin_squares=9).margin == (3, None)


@pytest.mark.parametrize(
    ("n", "player", "games", "field"),
    [
        (1001, Player(), 1, "n"),
        (101, Player(Strategy.WIN), 1, "n"),
        (8, Player(decay=2), 1, "players[0]"),
        (1000, Player(), 20_001, "games"),
        (8, Player(), 0, "games"),
    ],
)
def test_limits(n, player, games, field):
    with pytest.raises(InputError) as refusal:
        simulate(Matchup(n, (player, player)), games)
    assert refusal.value.field == field
