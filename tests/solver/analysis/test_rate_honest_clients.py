"""No document of an honest client may make its player look lucky."""

import json
import random
from dataclasses import replace

import pytest

from memory_solver import Flip, Game, Show, Shuffle, Skip, Snapshot, rate, validate
from tests.support.people import PAIRS, played, totals
from tests.support.reference import DATA

BOARD = list("abcdefgh") * 2
FLAWLESS = [9, 1, 10, 2, 11, 3, 12, 4, 13, 5, 14, 6, 7, 15]
EXPLORED = Game(board=BOARD, players=1, flips=[1, 2, 3, 4, 5, 6, 7, 0, 8, 0])


def reasons(*games):
    return [game.left_out_of_luck for game in rate(games).games]


def resumed(start, flips=FLAWLESS):
    return Game(board=BOARD, players=1, start=start, flips=flips)


def cut_down_saves():
    whole = validate(replace(EXPLORED, flips=[Show(15), *EXPLORED.flips])).state
    taken = [card for card in whole.seen if card.position in whole.taken]
    for state in (whole, replace(whole, never_seen=None)):
        yield replace(state, seen=())
        yield replace(state, seen=taken)
        yield replace(state, seen=taken, seen_turns=state.seen_turns[-2:])
        yield replace(state, seen=state.seen[-4:])
    yield replace(whole, seen=whole.seen[-4:], seen_turns=whole.seen_turns[-4:])
    yield Snapshot(taken=[0, 8])
    yield Snapshot(taken=[0, 8], scores=[1])


@pytest.mark.parametrize("start", list(cut_down_saves()))
def test_a_save_that_does_not_say_what_was_seen_adds_nothing(start):
    found = rate([resumed(start)])
    assert (found.luck, found.blind_matches, found.games_left_out_of_luck) == (1, 0, 1)
    assert found.games[0].left_out_of_luck == "unknown_history"
    # Nor does the snapshot that we make from it.
    ours = validate(resumed(start, [2, 3])).state
    assert reasons(resumed(ours)) == ["unknown_history"]


def test_a_whole_snapshot_still_finds_a_peeker():
    start = validate(replace(EXPLORED, flips=[0, 8])).state
    assert rate([resumed(start)]).luck == pytest.approx(28_874, abs=1)
    assert reasons(resumed(validate(resumed(None, [])).state, [0, 8])) == [None]


def test_a_snapshot_from_release_1_is_whole():
    stored = json.loads((DATA / "stored/game-4-peeks.json").read_text())
    assert reasons(Game(**stored["game"] | {"start": stored["state"], "flips": []})) == [None]


def test_a_snapshot_without_its_peeks_is_not_whole():
    start = validate(Game(board=BOARD, flips=[0, 8, Show(player=0)])).state
    game = Game(board=BOARD, start=start, flips=FLAWLESS)
    assert reasons(game) == [None]
    assert reasons(replace(game, start=replace(start, peeks=()))) == ["unknown_history"]


def test_cards_seen_after_a_save_still_give_the_level():
    games = []
    for seed in range(24):
        game = played(PAIRS, [6], seed)
        taken = validate(replace(game, flips=game.flips[:12])).state.taken
        games.append(replace(game, start=Snapshot(taken=taken), flips=game.flips[12:]))
    found = rate(games)
    assert (found.level, found.luck) == (pytest.approx(6, abs=0.5), 1)


def test_a_save_as_a_board_with_gaps_is_not_a_layout():
    def with_gaps(seed):
        game = played(PAIRS, [7], seed)
        return replace(game, board=[*game.board, None, None])

    saved = Game(board=[None, *BOARD[1:8], None, *BOARD[9:]], players=1, flips=FLAWLESS)
    assert reasons(saved, with_gaps(1), with_gaps(2)) == ["unknown_history", None, None]


def test_a_preview_may_be_given_as_for_par():
    game = Game(board=BOARD, players=1, preview=True, flips=[0, 8, *FLAWLESS])
    assert rate([game]) == rate([replace(game, preview=False, flips=[Show(), *game.flips])])
    hidden = replace(game, board=None, size=16, flips=[Flip(at, BOARD[at]) for at in game.flips])
    assert rate([hidden]) == rate([game])


@pytest.mark.parametrize("hidden", [False, True])
def test_a_deal_that_is_played_again(hidden):
    first = played(PAIRS, [6], 1)
    again = replace(first, flips=sorted(range(20), key=first.board.__getitem__))
    if hidden:
        first, again = (
            Game(size=20, players=1, flips=[Flip(at, game.board[at]) for at in game.flips])
            for game in (first, again)
        )
    assert rate([again]).luck > 1000
    assert reasons(first, again) == reasons(again, first)[::-1] == [None, "repeated_deal"]
    assert rate([first, again]).luck == rate([first]).luck


def test_a_game_that_is_sent_twice_counts_once():
    game = max((played(PAIRS, [6], seed) for seed in range(20)), key=lambda g: rate([g]).luck)
    saved_midway = replace(game, flips=game.flips[:20])
    found = rate([saved_midway, *[game] * 9])
    assert (totals(found), found.games_left_out_of_luck) == (totals(rate([game])), 9)


def test_the_parts_of_one_game_all_count():
    game = played(PAIRS, [6], 1, peeks=0.5)
    first = replace(game, flips=game.flips[:8])
    rest = replace(game, start=validate(first).state, flips=game.flips[8:])
    assert rate([rest, first]).luck == pytest.approx(rate([game]).luck)


def knowing(board, seed, likely, **rules):
    """A perfect memory that guesses among `likely(first, unseen)`."""
    rng, seen, lying, flips = random.Random(seed), set(), set(range(len(board))), []
    lying -= {at for at in lying if board[at] in rules.get("duds", ())}
    while lying:
        unseen = sorted(lying - seen)
        known = [at for at in sorted(seen & lying) if sum(board[p] == board[at] for p in seen) > 1]
        first = rng.choice(known or unseen)
        seen.add(first)
        partner = [at for at in seen if board[at] == board[first] and at != first]
        unseen = sorted(lying - seen)
        second = rng.choice(partner or likely(first, unseen) or unseen)
        seen.add(second)
        flips += [first, second]
        lying -= {first, second} if board[first] == board[second] else set()
    return Game(board=board, players=1, flips=flips, **rules)


def test_a_dud_that_always_lies_in_the_middle():
    games = []
    for seed in range(200):
        cards = random.Random(seed).sample(list("abcd") * 2, 8)
        board = [*cards[:4], "x", *cards[4:]]
        games.append(knowing(board, seed, lambda _, unseen: unseen, duds=["x"]))
    found = rate(games)
    assert found.luck < 10
    assert found.blind_matches == pytest.approx(found.blind_matches_expected, rel=0.15)


def test_two_halves_that_were_not_sent_as_sides():
    def other_half(first, unseen):
        return [at for at in unseen if at // 8 != first // 8]

    games = []
    for seed in range(60):
        rng = random.Random(seed)
        games.append(knowing(rng.sample(range(8), 8) + rng.sample(range(8), 8), seed, other_half))
    assert all(rate(games[:count]).luck < 100 for count in (3, 5, 8, 12, 20))
    assert set(reasons(*games)) == {"not_shuffled"}


def test_fair_deals_count():
    rng = random.Random(1)
    for pairs, count in [(4, 3), (8, 3), (8, 5), (12, 8), (26, 12), (6, 30), (12, 60)] * 20:
        deals = [Game(board=rng.sample([*range(pairs)] * 2, 2 * pairs)) for _ in range(count)]
        assert set(reasons(*deals)) == {None}


def test_a_reshuffle_that_moves_two_cards():
    def after(board):
        flips = sorted(range(16), key=board.__getitem__)
        return Game(board=BOARD, players=1, flips=[Show(), Shuffle(board), *flips])

    assert reasons(after(["b", "a", *BOARD[2:]])) == ["not_shuffled"]
    assert rate([after(random.Random(1).sample(BOARD, 16))]).luck > 1000


def test_each_game_says_how_it_went():
    game = Game(board=BOARD, flips=[0, 8, 1, 2, 3, 4, 5, Skip()])
    found = rate([game, game, resumed(Snapshot(taken=[0, 8]))], [0, 1, 0]).games
    counts = [(each.attempts, each.attempts_skipped, each.finished) for each in found]
    assert counts == [(2, 1, False), (1, 0, False), (7, 0, True)]
