import math
import random
import statistics
from dataclasses import replace

import pytest

from memory_solver import Flip, Game, IllegalFlip, InputError, Show, Skip, rate, validate
from memory_solver.budget import Budget
from memory_solver.errors import TooMuchWork
from tests.support.mixes import Mix
from tests.support.people import DECKS, PAIRS, played, totals
from tests.support.samples import sample


def readings(deck, others, people, **how):
    rng, errors, held = random.Random(1), [], 0
    for person in range(people):
        level = rng.uniform(4, 8)
        seeds = range(8 * person, 8 * person + 8)
        found = rate([played(deck, [level, *others], n, with_bots=True, **how) for n in seeds])
        errors.append(abs(found.level - level))
        held += found.low <= level <= found.high
    return statistics.mean(errors), held / people


@pytest.mark.parametrize("others", [[], [3]], ids=["alone", "against level 3"])
def test_eight_games_of_ten_pairs_give_the_level(others):
    error, held = readings(PAIRS, others, 40)
    assert error < 0.45
    assert 0.85 <= held < 1


@pytest.mark.parametrize("name", list(DECKS)[1:])
@pytest.mark.many_games
def test_the_level_is_read_under_other_rules(name):
    error, held = readings(DECKS[name], [3] * (name in ("duds", "fours")), 30)
    assert error < 0.5
    assert held >= 0.8


@pytest.mark.parametrize(("name", "others"), [("pairs", []), ("pairs", [3]), ("playing cards", [])])
def test_the_level_is_read_after_a_preview(name, others):
    error, held = readings(DECKS[name], others, 32, preview=True)
    assert error < 0.45
    assert held >= 0.75


@pytest.mark.parametrize("others", [[], [5]], ids=["alone", "against level 5"])
@pytest.mark.parametrize("flips", [10, 24, 50])
@pytest.mark.parametrize("level", [3, 6, 8])
def test_the_interval_of_a_game_that_stopped_early_holds_the_level(level, flips, others):
    games = [played(PAIRS, [level, *others], n, with_bots=True) for n in range(sample(40, 120))]
    found = rate([replace(game, flips=game.flips[:flips]) for game in games]).games
    held = [each.low <= level <= each.high for each in found if each.level is not None]
    assert statistics.mean(held) >= 0.75


def test_one_forgotten_card_says_little():
    found = rate([Game(board=list(range(12)) * 2, players=1, flips=[0, 1, 2, 3, 4, 5, 12, 6])])
    assert found.low < 2 < found.level < 6 < found.high


@pytest.mark.parametrize("pairs", [3, 5, 12])
def test_a_flawless_game_allows_for_a_perfect_memory(pairs):
    assert rate([replace(blind_game(pairs), preview=True)]).high == 9


@pytest.mark.parametrize("name", ["pairs", "triples", "playing cards"])
def test_the_oracles_safe_cards_and_passes_cost_it_nothing(name):
    found = rate([played(DECKS[name], [10, 9], seed) for seed in range(8)])
    assert (found.level > 8.5, found.high, found.recalled) == (True, 9, found.chances)


def test_honest_players_of_every_kind_are_rarely_lucky():
    kinds = [[0], [4], [9], [10], [10, 10], [7, 2], [9, 9, 9]]
    decks = [DECKS[name] for name in ("pairs", "sides", "duds", "playing cards", "triples")]
    games = [
        played(decks[seed % (4 + bool(seed % 7))], kinds[seed % 7], seed) for seed in range(300)
    ]
    found = rate(games)
    assert sum(game.luck >= 100 for game in found.games) <= 3
    assert sum(game.luck >= 5 for game in found.games) <= 60
    expected = found.blind_matches_expected
    assert found.blind_matches == pytest.approx(expected, abs=3 * expected**0.5)


@pytest.mark.parametrize("name", ["pairs", "sides", "triples", "playing cards"])
def test_someone_who_peeks_at_half_of_their_guesses_is_found_within_five_games(name):
    deck = {"board": list(range(12)) * 2} if name == "pairs" else DECKS[name]
    lucks = [
        rate([played(deck, [7], 5 * p + game, peeks=0.5) for game in range(5)]).luck
        for p in range(10)
    ]
    assert sum(luck > 1000 for luck in lucks) >= (10 if name == "pairs" else 8)


def blind_game(pairs):
    return Game(board=[at // 2 for at in range(2 * pairs)], players=1, flips=range(2 * pairs))


def test_a_flawless_blind_game_is_luck_and_no_evidence_of_memory():
    found = rate([blind_game(8)])
    assert (found.level, found.chances, found.blind_matches) == (None, 0, 8)
    assert found.blind_matches_expected == pytest.approx(sum(1 / n for n in range(1, 16, 2)))
    assert 2_027_025 / 6 < found.luck < 2_027_025
    assert math.isfinite(rate([blind_game(300)]).luck)
    assert rate([replace(blind_game(8), flips=[Show(), *range(16)])]).luck == 1


def test_anothers_peek_counts_as_seen_once_their_play_may_have_given_it_away():
    def blind_matches(*first):
        return rate([replace(blind_game(8), players=2, flips=[*first, *range(16)])]).blind_matches

    secret = Show(15, player=1)
    assert blind_matches(secret) == 8
    assert blind_matches(secret, Skip(), 0, 2) == 7
    assert blind_matches(secret, Skip(), 0, 2, Show(15, player=0)) == 7


def test_anothers_peek_does_not_hide_a_cheat_and_what_is_left_out_is_said():
    def rated(*first):
        game = replace(blind_game(8), players=2, player=1, flips=[*first, 0, 2, *range(16)])
        return rate([game])

    assert (rated().luck, rated().flips_left_out_of_luck) == (pytest.approx(380_480, abs=1), 0)
    one, all_cards = rated(Show(15, player=0)), rated(Show(player=0))
    assert (one.luck > 1000, one.flips_left_out_of_luck) == (True, 1)
    assert (all_cards.luck, all_cards.flips_left_out_of_luck) == (1, 14)
    assert all_cards.games[0].left_out_of_luck == "seen_by_another"


def test_following_an_opponent_who_has_peeked_is_no_luck():
    """They are told the three cards that the opponent saw, and use them at once."""
    games = []
    for seed in range(100):
        board = random.Random(seed).sample(PAIRS["board"], 20)
        miss = next(at for at in range(4, 20) if board[at] != board[3])
        partner = next(at for at in range(20) if board[at] == board[3] and at != 3)
        peeks = [Show(at, player=0) for at in {0, 1, partner}]
        games.append(Game(board=board, player=1, flips=[*peeks, 3, miss, 3, partner]))
    assert rate(games).luck < 2


@pytest.mark.parametrize("games", [[], [Game(size=8)], [Game(board=list("abab"), flips=[0, 1])]])
def test_no_evidence_gives_no_guess(games):
    assert totals(rate(games))[:6] == (None, None, None, 0, 0, 1)


def test_a_size_and_a_snapshot_give_what_the_board_does():
    for seed in range(20):
        game = played(PAIRS, [5, 5], seed)
        flips = [Flip(at, game.board[at]) for at in game.flips]
        assert rate([Game(size=20, flips=flips)], 1) == rate([game], 1)
        start = validate(replace(game, flips=game.flips[:2])).state
        resumed = rate([replace(game, start=start, flips=game.flips[2:])], 1)
        assert totals(resumed) == pytest.approx(totals(rate([game], 1)))


def test_any_play_under_any_rules_is_rated():
    for seed in range(200):
        found = rate([Mix(seed).open(40).game])
        assert 0 <= found.recalled <= found.chances, seed
        assert 1 <= found.luck < math.inf
        assert found.level is None or 0 <= found.low <= found.level <= found.high <= 9


def test_a_refusal_names_the_game():
    good = blind_game(2)
    with pytest.raises(IllegalFlip, match=r"games\[1\].flips\[2\].*already_taken"):
        rate([good, replace(good, flips=[0, 1, 0])])
    with pytest.raises(InputError, match=r"games\[1\].player: there is no player 1"):
        rate([good, good], [0, 1])
    with pytest.raises(TooMuchWork, match="send the first 3"):
        rate([good] * 9, budget=Budget(3500))


def test_too_much_is_refused_before_it_is_begun_and_what_is_offered_instead_fits():
    games, budget = [played(DECKS["pairs"], [3, 3], seed) for seed in range(20)], Budget(30_000)
    with pytest.raises(TooMuchWork) as refusal:
        rate(games, budget=budget)
    assert budget.spent < 2000
    fits = int(refusal.value.message.split()[-1])
    rate(games[:fits], budget=(budget := Budget(30_000)))
    assert 15_000 < budget.spent < 31_000
