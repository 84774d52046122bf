"""Judges one flip after another against best play."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from memory_solver.analysis.sentences import KNOWN_DUD, LUCKY_MATCH, REPEATED_MISS, explain_mistake
from memory_solver.game.events import Flip
from memory_solver.game.state import GameState
from memory_solver.models.choices import Choice, Reason
from memory_solver.models.memory import Memories, Memory
from memory_solver.models.objective import Objective
from memory_solver.models.spec import OutOfReach
from memory_solver.players.oracle import Lookup, TablePlayer
from memory_solver.players.rule_of_thumb import cards_to_take, rule_of_thumb

NOISE = 1e-9
"""Well above the error that iteration leaves in a table."""


class ReviewedFlip(NamedTuple):
    player: int
    position: int
    played: Reason
    best: Reason
    best_position: int | None
    """A card that would have been best. None if any new card would, or its place is not known."""
    cost: float | None
    """The value lost, before the card showed its face. None where it cannot be worked out."""
    overlooked_pair: bool
    """True for at most one flip of an attempt, and for none of one that matched."""
    comment: str | None
    index: int  # type: ignore[assignment]
    """Its place in the game's `flips` and then `turn`, where events count too."""
    objective: Objective = Objective.MARGIN
    """What `cost` measures: the review's objective, or `solo` once all the others have left."""
    taken_by: int | None = None
    """Who took an overlooked match in the end. None if nobody has, and against best play."""
    taken_at: int | None = None
    """The `index` of the flip that completed it."""


class Judge:
    """Compares each flip with the oracle's choice, and allows for a better memory than its own."""

    def __init__(self, oracle: TablePlayer, objective: Objective) -> None:
        """Against others, costs are in the units of `objective`, whatever the oracle plays for."""
        self.flips: list[ReviewedFlip] = []
        self._oracle = oracle
        self._objective = objective
        self._whole_memories = Memories(None)
        self._first = 0
        """The index of this attempt's first flip."""
        self._taking_a_shown_group: list[int] = []
        """The indices of this attempt's flips that were steps towards taking a shown group."""

    def push(self, state: GameState, index: int, action: Flip) -> None:
        position = int(action.position)
        if state.is_abandoned:
            self._objective = Objective.SOLO
        lookup = self._oracle.look_up(state)
        whole_memory = self._whole_memories.of_the_mover(state)
        memory = self._oracle.memory
        played = reason_for(state, memory, position)
        flip = self._by_the_model(state, lookup, index, position, played)
        if not state.face_up:
            self._first, self._taking_a_shown_group = len(self.flips), []

        # Taking a group that the oracle remembers too can be a real mistake.
        weighed = played is Reason.TAKE_PAIR and lookup and lookup.view.a_group_may_be_better_left
        if not weighed and _leads_to_a_match(state, whole_memory, position):
            self._taking_a_shown_group.append(len(self.flips))
        if played is Reason.NEW_CARD:
            if state.last_seen(position, state.player) is not None and flip.best in _KNOWN_CARD:
                # To someone who still remembered it, this was the known card that was called for.
                flip = flip if state.deck.cards[position].dud else _excused(flip, flip.best)
        elif state.deck.cards[position].dud:
            flip = flip._replace(comment=KNOWN_DUD)
        elif memory.face_up_was_remembered and lookup and lookup.view.can_forget:
            flip = self._repeated_alone(flip)

        if any(earlier.overlooked_pair for earlier in self.flips[self._first :]):
            flip = flip._replace(overlooked_pair=False)
        self.flips.append(flip)
        attempt = state.push(action)
        self._in_hindsight(matched=bool(attempt and attempt.matched))
        if attempt and state.rules.together:
            self._as_one_choice(range(self._first, len(self.flips)))

    def _as_one_choice(self, attempt: range) -> None:
        """The first flip that went wrong carries the cost of the whole attempt."""
        wrong = [index for index in attempt if self.flips[index].cost]
        for index in wrong[1:]:
            first, later = self.flips[wrong[0]], self.flips[index]
            self.flips[wrong[0]] = first._replace(cost=(first.cost or 0) + (later.cost or 0))
            comment = later.comment if later.overlooked_pair else None
            self.flips[index] = later._replace(cost=0.0, comment=comment)

    def _in_hindsight(self, *, matched: bool) -> None:
        """What a flip was for may show only later in its attempt."""
        for index, flip in enumerate(self.flips[self._first :], self._first):
            flip = in_the_light_of(self.flips[-1], flip)
            if matched and index in self._taking_a_shown_group:
                flip = _excused(flip, Reason.TAKE_PAIR)
            elif matched and flip.best is Reason.TAKE_PAIR and flip.played is not Reason.TAKE_PAIR:
                comment = LUCKY_MATCH if flip.cost else None
                flip = flip._replace(overlooked_pair=False, comment=comment)
            self.flips[index] = flip

    def _by_the_model(
        self, state: GameState, lookup: Lookup | None, index: int, position: int, played: Reason
    ) -> ReviewedFlip:
        oracle, cost = self._oracle, None
        if lookup is None:
            best, better = rule_of_thumb(state, oracle.memory)
        else:
            view, choices = lookup.view, oracle.best_allowed(lookup)
            if choices != lookup.ranking.best and position in view.positions(lookup.ranking.best):
                choices = lookup.ranking.best  # A good pass is never asked for, but is no mistake.
            best = choices[0].reason
            # Unless there are sides, one new card is as good as another.
            any_new_card = best is Reason.NEW_CARD and state.rules.sides is None
            better = [] if any_new_card else view.positions(choices)
            if position in better and played is not Reason.TAKE_PAIR:
                played = best  # A known card looks the same, whatever it was turned for.
            if lookup.solved:
                with suppress(OutOfReach):
                    cost = self._cost(lookup, choices, view.as_choice(position, played))
        overlooked = best is Reason.TAKE_PAIR and played is not Reason.TAKE_PAIR
        comment = None
        if cost or overlooked:
            after_pass = bool(lookup and lookup.stalemate and not lookup.opponent)
            comment = explain_mistake(state, played, best, after_pass=after_pass)
        names_a_card = best is not Reason.NEW_CARD or (cost and position not in better and better)
        best_position = better[0] if names_a_card else None
        verdict = best, best_position, cost, overlooked, comment
        return ReviewedFlip(state.player, position, played, *verdict, index, self._objective)

    def _cost(self, lookup: Lookup, best: list[Choice], played: Choice) -> float | None:
        if played in best:
            return 0.0
        spec, situation = lookup.spec, lookup.view.situation
        # Whatever is solved to win is solved for the margin too.
        if self._objective is not spec.objective and spec.objective is not Objective.WIN:
            return None
        evaluator = self._oracle.ranker.evaluator(replace(spec, objective=self._objective))
        is_ranked = best is lookup.ranking.best and spec.objective is self._objective
        value = lookup.ranking.value if is_ranked else evaluator.value(situation, best[0])
        loss = value - evaluator.value_played(situation, played)
        # A flip outside the solved class of play may even gain a little.
        return loss if loss > NOISE else 0.0

    def _repeated_alone(self, second: ReviewedFlip) -> ReviewedFlip:
        """A miss on two remembered cards wastes one attempt, however it reorders the memory."""
        first = self.flips[-1] if self.flips else None
        is_a_miss = second.played is not Reason.TAKE_PAIR
        if not (first and is_a_miss and self._objective is Objective.SOLO):
            return second
        if first.cost is None or second.cost is None:
            return second
        self.flips[-1] = first = first._replace(cost=min(first.cost, 1.0))
        rest = 1 - (first.cost or 0.0)
        if rest <= NOISE:
            return second._replace(
                cost=0.0, comment=second.comment if second.overlooked_pair else None
            )
        return second._replace(cost=rest, comment=second.comment or REPEATED_MISS)


_KNOWN_CARD = (Reason.SAFE_CARD, Reason.PASS)


def in_the_light_of(later: ReviewedFlip, flip: ReviewedFlip) -> ReviewedFlip:
    """A known card was no pass after all, if a new card followed it in the same attempt."""
    if later.played is not Reason.NEW_CARD or flip.played is not Reason.PASS:
        return flip
    is_as_played = flip.cost == 0 and flip.best is Reason.PASS and flip.best_position is None
    return flip._replace(
        played=Reason.SAFE_CARD, best=Reason.SAFE_CARD if is_as_played else flip.best
    )


def _excused(flip: ReviewedFlip, reason: Reason) -> ReviewedFlip:
    if flip.played is flip.best is reason and not flip.cost:
        return flip
    cost = None if flip.cost is None else 0.0
    flip = flip._replace(played=reason, best=reason, best_position=flip.position)
    return flip._replace(cost=cost, overlooked_pair=False, comment=None)


def _leads_to_a_match(state: GameState, memory: Memory, position: int) -> bool:
    """Whether this memory knows the card, and all the others that its match still needs."""
    if state.last_seen(position, state.player) is None:
        return False
    key = state.deck.cards[position].key
    known = memory.slots.get(key, set())
    return len(known) > 1 and position in cards_to_take(state, {key: known})


def reason_for(state: GameState, memory: Memory, position: int) -> Reason:
    """What turning this position amounts to, for someone who cannot see its face yet."""
    card = state.deck.cards.get(position)
    if card is None or position not in memory.in_mind(state).get(card.key, ()):
        return Reason.NEW_CARD
    if _leads_to_a_match(state, memory, position):
        return Reason.TAKE_PAIR
    follows_a_new_card = state.face_up and not memory.face_up_was_remembered
    return Reason.SAFE_CARD if follows_a_new_card else Reason.PASS
