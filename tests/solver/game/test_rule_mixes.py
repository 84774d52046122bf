"""Random mixes of rules and events, against a referee that shares no code with the library."""

from collections import Counter
from dataclasses import replace

from memory_solver import Flip, ViolationCode, validate
from tests.support.mixes import Mix


def played(seed):
    mix, objection = Mix(seed), None
    while objection is None and len(mix.game.flips) < 40:
        objection = mix.play(mix.any_action(mistakes=0.02, may_end=True))
    return mix, objection


def test_both_referees_agree():
    objections = Counter()
    for seed in range(1500):
        mix, objection = played(seed)
        verdict, referee = validate(mix.game), mix.referee
        state, code = verdict.state, verdict.violation and verdict.violation.code
        assert (code, verdict.attempts) == (objection, referee.attempts), seed
        assert (verdict.finished, verdict.winners) == (referee.finished, referee.winners)
        assert (state.player, state.scores, set(state.left)) == (
            referee.on,
            referee.scores,
            referee.gone,
        )
        # Cards that are named together fall with an illegal one.
        falls = objection and referee.together and isinstance(mix.game.flips[-1], Flip)
        assert [state.face_up, *state.also_face_up] == (referee.up * (not falls) or [None])
        assert (set(state.taken), set(dict(state.seen))) == (referee.taken, referee.shown)
        objections[objection] += 1
    about_faces_or_time = {"card_changed", "impossible_card", "reveal_too_short", "turn_over"}
    assert set(ViolationCode) - set(objections) == about_faces_or_time


def test_a_snapshot_cut_anywhere_gives_the_same_verdict():
    for seed in range(200):
        game = played(seed)[0].game
        whole = validate(game)
        for cut in range(len(game.flips)):
            before = validate(replace(game, flips=game.flips[:cut]))
            after = validate(replace(game, start=before.state, flips=game.flips[cut:]))
            assert before.attempts + after.attempts == whole.attempts, seed
            assert (vars(after.state), after.winners) == (vars(whole.state), whole.winners)
            violation = whole.violation
            assert after.violation == (
                violation and violation._replace(index=violation.index - cut)
            )
