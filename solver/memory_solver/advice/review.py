"""What each flip of a game cost against best play, luck set aside."""

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

from memory_solver.advice.choices import NEW_CARD, Choice, Reason, Situation
from memory_solver.advice.heuristic import rule_of_thumb
from memory_solver.advice.observer import Observer
from memory_solver.advice.outlook import Weighing
from memory_solver.catalog import solved
from memory_solver.explanations import explain_mistake
from memory_solver.rules.game import Game
from memory_solver.rules.referee import IllegalFlip
from memory_solver.rules.verdict import open_game, validate
from memory_solver.tables import Objective, Tables

NOISE = 1e-9
"""Well above the error that iteration leaves in a table."""


class ReviewedFlip(NamedTuple):
    player: int
    position: int
    played: Reason
    best: Reason
    best_position: int | None
    """A card that would have been best. None where any new card would."""
    cost: float | None
    """None where no solved model covers the position."""
    overlooked_pair: bool
    comment: str | None


class PlayerTotal(NamedTuple):
    player: int
    cost: float
    flips_judged: int
    """How many of the player's flips have a cost."""
    pairs_overlooked: int


class Review(NamedTuple):
    objective: Objective
    flips: list[ReviewedFlip]
    totals: list[PlayerTotal]


def review(
    game: Game,
    capacity: int | None = None,
    objective: Objective | None = None,
    *,
    tables: Tables = solved,
    checkpoint: Callable[[], None] = lambda: None,
) -> Review:
    """Judges every flip by what a memory of `capacity` keys held when it was made."""
    # First, so that an illegal game never waits for a table.
    if violation := validate(game).violation:
        raise IllegalFlip(violation)
    referee, entries = open_game(game)
    observer = Observer(referee, capacity, objective)
    weigh = cache(partial(Weighing, tables=tables))

    flips = []
    for entry in entries:
        checkpoint()
        position, cost = entry.flip.position, None
        played = _choice(observer, position)
        if covered := observer.solved_situation():
            weighing = weigh(*covered)
            best = weighing.best()[0]
            loss = weighing.best_value - _worth(weighing, covered[0], played)
            # A flip outside the solved class of play may even gain a little.
            cost = loss if loss > NOISE else 0.0
        else:
            best = rule_of_thumb(observer)[0]
        overlooked = best.reason is Reason.TAKE_PAIR and played.reason is not Reason.TAKE_PAIR
        comment = explain_mistake(played.reason, best.reason, after_pass=observer.after_pass)
        flips.append(
            ReviewedFlip(
                player=referee.player,
                position=position,
                played=played.reason,
                best=best.reason,
                best_position=None if best.slot is None else observer.remembered([best])[0],
                cost=cost,
                overlooked_pair=overlooked,
                comment=comment if cost or overlooked else None,
            )
        )
        observer.flip(entry)
    return Review(observer.objective, flips, [_total(p, flips) for p in range(game.players)])


def _choice(observer: Observer, position: int) -> Choice:
    """What turning this position amounts to, for someone who cannot see its face yet."""
    slots = list(observer.slots().values())
    slot = next((index for index, known in enumerate(slots) if position in known), None)
    if slot is None:
        return NEW_CARD
    if observer.referee.face_up is None:
        return Choice(Reason.TAKE_PAIR if len(slots[slot]) > 1 else Reason.PASS, slot)
    if slot == len(slots) - 1:
        return Choice(Reason.TAKE_PAIR, slot)
    return Choice(Reason.PASS if observer.face_up_was_remembered else Reason.SAFE_CARD, slot)


def _worth(weighing: Weighing, situation: Situation, played: Choice) -> float:
    if situation.face_up or played.slot is None:
        known = weighing.values.get(played)
        return weighing.outlook.worth(situation, played) if known is None else known
    # A remembered first card leaves the second one open, so it is worth the best of those.
    turned = situation.position.turn_remembered(played.slot)
    return weighing.outlook.best_value(situation.with_face_up(turned, was_remembered=True))


def _total(player: int, flips: list[ReviewedFlip]) -> PlayerTotal:
    own = [flip for flip in flips if flip.player == player]
    costs = [flip.cost for flip in own if flip.cost is not None]
    return PlayerTotal(player, sum(costs, 0.0), len(costs), sum(f.overlooked_pair for f in own))
