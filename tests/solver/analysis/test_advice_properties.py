import itertools
import random
import statistics
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import memory_solver
from memory_solver import Bot, Game, Objective, Passing, advise, validate
from tests.support.play import DECKS, bot, play


def dealt(deck, rng, *, show_board=True, **options):
    match, cards = DECKS[deck]
    cards = rng.sample(cards, len(cards))
    knows = {"board": cards} if show_board or deck in ("mixed", "sixes") else {"size": len(cards)}
    return Game(match=match, **knows, **options), cards


@pytest.mark.parametrize("snapshots", [False, True])
@pytest.mark.parametrize("deck", DECKS)
@pytest.mark.parametrize("objective", [Objective.MARGIN, Objective.WIN])
def test_two_bots_finish_every_game_on_one_seed(deck, objective, snapshots):
    rng = random.Random(1)
    # From 7 up, a memory holds every key of these decks.
    for capacity in (0, 1, 2, 3, 5, 7):
        for show_board in (True, False):
            game, cards = dealt(deck, rng, show_board=show_board)
            _, verdict = play(game, cards, bot(capacity, objective, seed=7), snapshots=snapshots)
            assert verdict.finished


@pytest.mark.parametrize("deck", ["pairs", "fours"])
def test_a_bot_on_snapshots_takes_every_pair_that_it_reaches_for(deck):
    rng, reasons = random.Random(1), []

    def choose(game):
        advice = advise(game, 2, seed=1)
        reasons.append(advice.reason)
        return advice.position

    for _ in range(20):
        play(*dealt(deck, rng), choose, snapshots=True)
    attempts = zip(reasons[::2], reasons[1::2], strict=True)
    assert {second for first, second in attempts if first == "take_pair"} == {"take_pair"}


@st.composite
def games_of_careless_people(draw):
    rng = draw(st.randoms(use_true_random=True))
    players, extra_turn = draw(
        st.sampled_from([(2, True)] * 4 + [(1, True), (3, True), (2, False)])
    )
    game, cards = dealt(
        draw(st.sampled_from(list(DECKS))), rng, players=players, extra_turn=extra_turn
    )
    length = draw(st.integers(0, 30))

    def any_card(game):
        verdict = validate(game)
        free = set(range(len(cards))) - {*verdict.state.taken, verdict.state.face_up}
        stop = len(game.flips) == length or (verdict.pairs_left == 1 and len(free) == 1)
        return None if stop else rng.choice(sorted(free))

    return play(game, cards, any_card)[0]


players = st.fixed_dictionaries(
    {
        "capacity": st.sampled_from([0, 1, 2, 3, 5, None]),
        "objective": st.sampled_from([None, *Objective]),
        "passing": st.sampled_from(Passing),
        "seed": st.integers(0, 9),
    }
)


@settings(max_examples=300)
@given(games_of_careless_people(), players, st.booleans())
def test_every_candidate_is_legal(game, player, as_snapshot):
    if as_snapshot:
        game = replace(game, start=validate(game).state, flips=[])
    advice = advise(game, **player)
    assert advice.position in advice.candidates
    assert advice.player == validate(game).state.player
    assert all(validate(game, [position]).legal for position in advice.candidates)


@settings(max_examples=300)
@given(games_of_careless_people(), players, st.randoms(use_true_random=True))
def test_advice_uses_no_unturned_card(game, player, rng):
    positions = [flip.position for flip in game.flips]
    unturned = [position for position in range(len(game.board)) if position not in positions]
    board = list(game.board)
    for position, other in zip(unturned, rng.sample(unturned, len(unturned)), strict=True):
        board[position] = game.board[other]
    assert advise(replace(game, board=board), **player) == advise(game, **player)


@pytest.mark.parametrize("deck", ["pairs", "fours"])
@pytest.mark.parametrize("capacity", [0, 1, 2])
def test_advice_uses_no_forgotten_card(deck, capacity):
    rng, compared = random.Random(1), 0
    for _ in range(400):
        # Six cards are turned. Swapping the first with an unturned one must change nothing
        # wherever both games forget it.
        game, cards = dealt(deck, rng, flips=range(6))
        games = [game, replace(game, board=[cards[-1], *cards[1:-1], cards[0]])]
        if any(validate(each).state.taken for each in games):
            continue
        first, second = (advise(each, capacity, seed=1) for each in games)
        if all(0 not in dict(advice.memory) for advice in (first, second)):
            compared += 1
            assert first == second
    assert compared > 50


@pytest.mark.parametrize(
    ("deck", "capacity", "objective", "opening"),
    [
        ("pairs", 3, Objective.MARGIN, 3),
        ("pairs", None, Objective.WIN, 3),
        ("pairs", 2, Objective.SOLO, 0),
        ("mixed", 3, Objective.MARGIN, 3),
        ("mixed", 2, Objective.SOLO, 0),
        ("fours", None, Objective.WIN, 2),
    ],
)
def test_bots_score_on_average_what_was_predicted(deck, capacity, objective, opening):
    """Predictions are taken a few flips in, where they differ from game to game."""
    rng, predictions, scores = random.Random(1), [], []
    for seed in range(400):
        players = 1 if objective is Objective.SOLO else 2
        game, _ = dealt(deck, rng, players=players, flips=range(opening))
        advice = advise(game, capacity, objective)
        bots = [Bot(seat, None, capacity, objective) for seat in range(players)]
        played = memory_solver.play(game, bots, seed=seed).flips
        before_a_stalemate = itertools.takewhile(lambda flip: not flip.stalemate, played)
        flips = [*game.flips, *(flip.position for flip in before_a_stalemate)]
        verdict = validate(replace(game, flips=flips))
        lead, lead_before = (_lead(each, advice.player) for each in (verdict, validate(game)))
        results = {"margin": lead - lead_before, "win": (lead > 0) - (lead < 0)}
        scores.append(results.get(objective, len(verdict.attempts)))
        predictions.append(advice.value)

    middle = statistics.median(predictions)
    for side in (lambda value: value <= middle, lambda value: value >= middle):
        errors = [
            score - value for score, value in zip(scores, predictions, strict=True) if side(value)
        ]
        assert abs(statistics.mean(errors)) < 3 * statistics.stdev(errors) / len(errors) ** 0.5


def _lead(verdict, player):
    scores = verdict.state.scores
    return 2 * scores[player] - sum(scores)
