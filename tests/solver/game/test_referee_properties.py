from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from memory_solver import Flip, Game, Match, validate
from tests.support.reference import PACK


@st.composite
def games(draw):
    """Mostly legal play, so that games get far, with every kind of mistake now and then."""
    rng = draw(st.randoms(use_true_random=True))
    match = draw(st.sampled_from(Match))
    cards = list("aabbccdd") if match is Match.IDENTICAL else PACK[:8]
    rng.shuffle(cards)
    deal = {"board": cards} if draw(st.booleans()) else {"size": len(cards)}
    game = Game(
        match=match, players=draw(st.integers(1, 4)), extra_turn=draw(st.booleans()), **deal
    )

    flips, now = [], 0
    for _ in range(draw(st.integers(0, 40))):
        state = validate(replace(game, flips=flips)).state
        free = [p for p in range(len(cards)) if p not in state.taken and p != state.face_up]
        position = rng.choice(free) if free and rng.random() > 0.03 else rng.randrange(-1, 9)
        card = cards[position % 8] if rng.random() > 0.03 else rng.choice([*cards, "KS"])
        now += 5000 if rng.random() > 0.05 else 100
        flips.append(Flip(position, card, state.player if rng.random() > 0.02 else 1, now))
    return replace(game, flips=flips)


@given(games())
def test_pairs_are_conserved(game):
    verdict = validate(game)
    scores = verdict.state.scores
    assert sum(scores) + verdict.pairs_left == 4
    assert len(verdict.state.taken) == 2 * sum(scores)
    assert sum(attempt.matched for attempt in verdict.attempts) == sum(scores)
    assert verdict.finished == (verdict.pairs_left == 0) == bool(verdict.winners)


@settings(max_examples=200)
@given(games())
def test_a_snapshot_gives_the_same_verdicts_as_the_history(game):
    whole = validate(game)
    legal_flips = whole.violation.index if whole.violation else len(game.flips)
    for cut in range(legal_flips + 1):
        before = validate(replace(game, flips=game.flips[:cut]))
        after = validate(replace(game, start=before.state, flips=game.flips[cut:]))
        assert before.attempts + after.attempts == whole.attempts
        assert (after.state, after.winners) == (whole.state, whole.winners)
        if whole.violation:
            assert after.violation == whole.violation._replace(index=legal_flips - cut)
        else:
            assert after.legal
