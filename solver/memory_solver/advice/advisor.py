"""The next flip of the player to move."""

from enum import StrEnum
from random import Random
from typing import NamedTuple

from memory_solver.advice.choices import Choice, Reason
from memory_solver.advice.heuristic import rule_of_thumb
from memory_solver.advice.observer import Observer
from memory_solver.advice.outlook import Weighing
from memory_solver.catalog import solved
from memory_solver.errors import GameFinished, choice
from memory_solver.explanations import explain_flip
from memory_solver.rules.game import Game, Seen
from memory_solver.rules.verdict import open_game
from memory_solver.tables import Objective, Tables


class Passing(StrEnum):
    ONCE = "once"
    """Never answers a pass with a pass, so that a game always ends."""
    ALWAYS = "always"
    NEVER = "never"


class Basis(StrEnum):
    SOLVED = "solved"
    HEURISTIC = "heuristic"


class Advice(NamedTuple):
    player: int
    position: int
    candidates: list[int]
    """Every equally good position. `position` is drawn from them."""
    reason: Reason
    explanation: str
    objective: Objective
    value: float | None
    """The position's value for the player, with best play. None if the basis is heuristic."""
    basis: Basis
    stalemate: bool
    """The last attempt was a pass, and best play would pass back to end the game."""
    memory: list[Seen]


def advise(
    game: Game,
    capacity: int | None = None,
    objective: Objective | None = None,
    *,
    passing: Passing = Passing.ONCE,
    seed: int | None = None,
    tables: Tables = solved,
) -> Advice:
    """Advises a player whose memory holds `capacity` keys. None is perfect recall."""
    referee, entries = open_game(game)
    observer = Observer(referee, capacity, objective)
    for entry in entries:
        observer.flip(entry)
    if referee.finished:
        field = f"flips[{len(entries) - 1}]" if entries else "start.taken"
        raise GameFinished(field, "this takes the last pair; ask before the game is over")

    best, value, stalemate = _decide(observer, choice(Passing, passing, "passing"), tables)
    candidates = observer.new_cards() if best[0].slot is None else observer.remembered(best)
    if game.start and best[0].reason is Reason.TAKE_PAIR and referee.face_up is None:
        candidates = observer.outlasts_a_snapshot(candidates) or candidates
    # The draw moves on with the game: one fixed draw could turn the same forgotten cards for ever.
    rng = Random(None if seed is None else f"{seed}/{referee.flips_made}")
    known = observer.memory.slots.values()
    return Advice(
        player=referee.player,
        position=rng.choice(candidates),
        candidates=candidates,
        reason=best[0].reason,
        explanation=explain_flip(
            best[0].reason,
            second=referee.face_up is not None,
            knows_pair=any(len(positions) > 1 for positions in known),
            stalemate=stalemate,
        ),
        objective=observer.objective,
        value=value,
        basis=Basis.HEURISTIC if value is None else Basis.SOLVED,
        stalemate=stalemate,
        memory=[Seen(p, referee.seen[p].face) for positions in known for p in sorted(positions)],
    )


def _decide(
    observer: Observer, passing: Passing, tables: Tables
) -> tuple[list[Choice], float | None, bool]:
    """The best flips that `passing` permits, the position's value, and `stalemate`."""
    covered = observer.solved_situation()
    if covered is None:
        return rule_of_thumb(observer), None, False
    situation, spec = covered
    weighing = Weighing(situation, spec, tables)
    best, value = weighing.best(), weighing.best_value

    passes = best[0].reason is Reason.PASS
    stalemate = passes and situation.after_pass
    if (passes and passing is Passing.NEVER) or (stalemate and passing is Passing.ONCE):
        best = weighing.best(may_pass=False)
    if spec.objective is Objective.SOLO:
        value = -value
    return situation.with_alike(best), value + 0.0, stalemate
