"""An answer gives no private peek away, and a secret deal gets the answers of an open one."""

import random
from dataclasses import replace

import pytest

from memory_solver import Bot, Flip, Game, Show, Shuffle, forecast, play, rate, review, validate
from tests.support.mixes import Mix

RULES = [
    {"board": list("abcde") * 2},
    {"board": list("abc") * 3, "group_size": 3},
    {"board": [*"abcd" * 2, "x"], "duds": ["x"]},
    {"board": list("abcd") * 2, "together": True},
    {"board": [rank + suit for rank in "A23" for suit in "CDHS"], "match": "rank"},
]


def played(rules, seed, share, **more):
    """A game that is stopped after this share of its flips."""
    board = random.Random(seed).sample(rules["board"], len(rules["board"]))
    game = Game(**rules | more | {"board": board})
    bots = [Bot(seat, 4) for seat in range(game.players)]
    flips = [flip.position for flip in play(game, bots, seed=seed).flips]
    return replace(game, flips=flips[: int(share * len(flips))])


def with_a_secret_deal(game, field):
    flips = [Flip(at, game.board[at]) if type(at) is int else at for at in game.flips]
    deal = {"deck": sorted(game.board)} if field == "deck" else {"size": len(game.board)}
    return replace(game, board=None, flips=flips, **deal)


def test_the_peek_counts_only_for_the_one_who_asks():
    flips = [0, 1, Show(3, player=1)]
    games = [Game(board=list(board), flips=flips, levels=[9, 9]) for board in ("abcabc", "abccab")]
    for player in (None, 0):
        one, other = (forecast(game, player=player) for game in games)
        assert (one, one.basis) == (other, "approximate")
    own = [forecast(game, player=1) for game in games]
    assert (own[1].wins, own[1].basis) == ([0, 1], "simulated")
    assert own[0].wins[0] == pytest.approx(1 / 3, abs=0.03)


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("seed", range(4))
def test_the_faces_that_not_everyone_has_seen_change_no_answer(rules, seed):
    game = played(rules, seed, 0.15, ratings=[None, None])
    unseen = [at for at in range(len(game.board)) if at not in game.flips]
    peeks = [Show(player=1)] if seed % 2 else [Show(at, player=1) for at in unseen[:3]]

    def answers(order):
        board = list(game.board)
        for at, other in zip(unseen, order, strict=True):
            board[at] = game.board[other]
        whole = replace(game, board=board, flips=[*peeks, *game.flips])
        resumed = replace(whole, start=validate(whole).state, flips=[])
        against_a_bot = replace(whole, bots=[Bot(1, capacity=2)])
        forecasts = map(forecast, (whole, resumed, against_a_bot))
        return *forecasts, review(whole), review(whole, objective="margin")

    first = answers(unseen)
    assert {each.basis for each in first} == {"approximate"}
    assert answers(unseen[::-1]) == first == answers([*unseen[1:], unseen[0]])


def test_a_finished_game_is_reviewed_with_all_its_peeks():
    flips = [0, 1, Show(3, player=1), 2, 4, {"event": "end"}]
    assert review(Game(board=list("abcabc"), flips=flips)).flips[2].overlooked_pair
    assert not review(Game(board=list("abcabc"), flips=flips[:-1])).flips[2].overlooked_pair


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("field", ["deck", "size"])
@pytest.mark.parametrize(("players", "share"), [(1, 0.3), (1, 1), (2, 0.3), (2, 1)])
def test_a_secret_deal_with_a_preview_has_the_answers_of_its_board(rules, field, players, share):
    game = played(rules, 1, share, players=players, preview=True)
    secret = with_a_secret_deal(game, field)
    assert rate([secret]) == rate([game])
    for bots in ([], [Bot(players - 1, 10)]):
        assert forecast(replace(secret, bots=bots)) == forecast(replace(game, bots=bots))
    open_, hidden = review(game), review(secret)
    assert [(t.mistakes, t.accuracy) for t in hidden.totals] == [
        (t.mistakes, t.accuracy) for t in open_.totals
    ]
    costs = [[flip.cost for flip in each.flips] for each in (hidden, open_)]
    assert costs[0] == pytest.approx(costs[1], abs=0.5 * (players - 1) + 1e-9)
    assert {flip.best_position for flip in hidden.flips} <= {None, *game.flips}


def test_a_secret_preview_is_known_after_a_snapshot_too():
    game = played(RULES[0], 2, 1, players=1, preview=True)

    def rest(game):
        start = validate(replace(game, flips=game.flips[:2])).state
        return replace(game, start=start, flips=game.flips[2:])

    assert review(rest(with_a_secret_deal(game, "deck"))).totals == review(rest(game)).totals


def test_what_depends_on_the_unturned_faces_is_not_judged():
    game = Game(board=list("abcabc"), players=1, preview=True, flips=[0, 1, 2, 3])
    secret = with_a_secret_deal(game, "deck")
    assert review(secret).totals[0].accuracy == 0
    (total,) = review(secret, capacity=1).totals
    assert (total.accuracy, total.cost) == (None, None)


@pytest.mark.parametrize("seed", range(20))
def test_a_secret_peek_changes_no_rating_whatever_came_before_it(seed):
    rng, game = random.Random(seed), played(RULES[0], seed, 0.3)
    before = rng.choices([Show(), Show(rng.randrange(10), player=1), Shuffle(game.board)], k=3)
    without = replace(game, flips=[*before, Shuffle(game.board), *game.flips])
    peeked = replace(game, flips=[*before, Shuffle(game.board), Show(player=0), *game.flips])
    # Player 1 has had no peek, and is rated by all that they have done.
    assert forecast(peeked).ratings[1] == forecast(without).ratings[1]


def test_a_secret_deal_with_a_preview_is_answered_after_any_events():
    for seed in range(300):
        mix = Mix(seed, with_board=False)
        for _ in range(mix.rng.randrange(20)):
            if not mix.referee.finished:
                mix.play(mix.any_action_or_new_event())
        game = replace(mix.game, preview=True)
        assert len(forecast(game).ratings) == len(review(game).totals) == game.players, seed
        assert len(rate([game]).games) == 1
