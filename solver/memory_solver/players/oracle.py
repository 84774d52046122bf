"""The player who plays by a solved table where there is one, and else by the rule of thumb."""

from functools import lru_cache
from itertools import product
from typing import NamedTuple

from memory_solver.budget import Budget
from memory_solver.game.setup import MakeUp, SetUp
from memory_solver.game.state import GameState
from memory_solver.models.choices import Choice, Reason
from memory_solver.models.memory import Memories, Memory
from memory_solver.models.objective import Objective
from memory_solver.models.ranking import Ranker, Ranking
from memory_solver.models.registry import solved, table_for
from memory_solver.models.spec import Cost, Moment, OutOfReach, Tables, TableSpec, View
from memory_solver.models.to_solve import GameToSolve, Opponent
from memory_solver.players.player import BasePlayer, Decision, default_objective
from memory_solver.players.rule_of_thumb import rule_of_thumb
from memory_solver.players.style import TOP_LEVEL, Passing, Style

LEVEL_9 = Opponent()
"""Whom the oracle takes the others for, with three or four players."""


class Lookup(NamedTuple):
    """The game as a model sees it, and that model's best choices."""

    spec: TableSpec
    view: View
    ranking: Ranking
    opponent: Opponent | None
    solved: bool
    """False if the model is for other opponents than were described, or someone has a secret."""
    may_follow_a_pass: bool
    """Whether the game's `start` leaves that open. To pass then could be to pass for ever."""

    @property
    def stalemate(self) -> bool:
        return self.ranking.best[0].reason is Reason.PASS and self.view.situation.after_pass


Model = tuple[GameToSolve, TableSpec, bool]


@lru_cache(maxsize=4096)
def _models(
    style: Style,
    objectives: tuple[Objective, ...],
    players: int,
    rules: frozenset[str],
    set_up: SetUp,
    make_up: MakeUp,
    anyone_peeked: bool,
    has_secrets: bool,
) -> list[Model]:
    # Once all the others have left, there is nobody to reply to.
    described = style.opponent if players > 1 else None
    if players > 2:
        described = described or LEVEL_9
    opponents: list[Opponent | None] = [described, None] if described else [None]
    if described and described.capacity is not None and anyone_peeked:
        del opponents[0]  # Their keys are no longer the newest of the player's own.
    if players > 2 and described != LEVEL_9:
        opponents.append(LEVEL_9)
    models = []
    for opponent, objective in product(opponents, objectives):
        game = GameToSolve(objective, style.capacity, opponent, players, rules, set_up, make_up)
        spec, fits = table_for(game), opponent == described
        # A table for other opponents is only a guide, and not worth waiting for.
        if spec and (fits or spec.cost is not Cost.SLOW):
            models.append((game, spec, fits and not has_secrets))
    return models


class TablePlayer(BasePlayer):
    """Plays as well as its memory allows."""

    def __init__(self, style: Style, seed: int | None, tables: Tables, budget: Budget) -> None:
        super().__init__(seed)
        self.style = style
        self.memory = Memory(style.capacity)
        """That of the player who was on at the last look-up."""
        self._memories = Memories(style.capacity)
        self.ranker = Ranker(tables, budget)
        self._budget = budget
        self._their_memory = style.opponent and Memory(style.opponent.capacity)

    def choose(self, state: GameState) -> int:
        # A player may be kept for many games, so each call is a question of its own.
        self._budget.renew()
        return super().choose(state)

    def decide(self, state: GameState) -> Decision:
        if lookup := self.look_up(state):
            decision = self._by_table(lookup)
        else:
            reason, positions = rule_of_thumb(state, self.memory)
            objective = self.objectives(state)[-1]
            decision = Decision(reason, sorted(positions), objective, self.memory.slots)
        if state.start and decision.reason is Reason.TAKE_PAIR and not state.face_up:
            return decision._replace(
                candidates=self._safe_from_snapshots(state, decision.candidates)
            )
        return decision

    def objectives(self, state: GameState) -> list[Objective]:
        """What to play for: the first of these that is solved."""
        if self.style.objective and not state.is_abandoned:
            return [self.style.objective]
        usual = default_objective(state)
        return [Objective.WIN, usual] if self.style.level == TOP_LEVEL else [usual]

    def look_up(self, state: GameState) -> Lookup | None:
        """Catches up on the game, and asks a model about it. None if no model covers it."""
        self.memory = self._memories.of_the_mover(state)
        is_unsure = state.last_miss_seen_before is None
        for game, spec, is_solved in self.models(state):
            theirs = self._their_memory if game.opponent else None
            view = spec.view(Moment(state, game, self.memory, theirs))
            try:
                ranking = self.ranker.rank(spec, view.situation)
                return Lookup(spec, view, ranking, game.opponent, is_solved, is_unsure)
            except OutOfReach:
                continue
        return None

    def models(self, state: GameState) -> list[Model]:
        """The tables to go by, best first, each with whether it solves this very game."""
        make_up, deck = state.deck.make_up(), state.deck
        if make_up is None:
            return []  # What is left depends on taken cards whose faces were not given.
        players = state.rules.players - len(state.left)
        game = players, deck.rules_in_force, deck.set_up, make_up
        secrets = state.anyone_peeked, bool(players > 1 and state.peeks and state.has_secrets())
        return _models(self.style, tuple(self.objectives(state)), *game, *secrets)

    def best_allowed(self, lookup: Lookup) -> list[Choice]:
        """The best choices that the style's `passing` allows."""
        passing = Passing.NEVER if lookup.may_follow_a_pass else self.style.passing
        if passing is Passing.NEVER or (passing is Passing.ONCE and lookup.stalemate):
            return lookup.ranking.best_without_passing
        return lookup.ranking.best

    def _by_table(self, lookup: Lookup) -> Decision:
        spec, view, (value, _, _), _, solved, _ = lookup
        best = self.best_allowed(lookup)
        # Adding 0.0 turns -0.0 into 0.0.
        value = (-value if spec.objective is Objective.SOLO else value) + 0.0
        return Decision(
            best[0].reason,
            view.positions(best),
            spec.objective,
            self.memory.slots,
            value if solved else None,
            lookup.stalemate,
        )

    def _safe_from_snapshots(self, state: GameState, first_cards: list[int]) -> list[int]:
        """Of these cards of known groups, those whose partners a snapshot would still remember.

        A snapshot lists only each card's latest flip. Turning a card again drops its earlier
        flip, which may be all that kept an older partner in memory.
        """
        capacity, cards = self.memory.capacity, state.deck.cards
        if capacity is None:
            return first_cards
        recent, keys = set(), set()
        for position, card, _ in reversed(state.cards_seen(state.player)):
            keys.add(card.key)
            if len(keys) > capacity:
                break
            recent.add(position)
        kept = {key: len(known & recent) for key, known in self.memory.slots.items()}
        partners = state.rules.group_size - 1
        safe = [at for at in first_cards if kept[cards[at].key] - (at in recent) >= partners]
        return safe or first_cards


class OraclePlayer(TablePlayer):
    """Plays as well as a memory of `capacity` keys allows. The arguments are those of `advise`."""

    def __init__(
        self,
        capacity: int | None = None,
        objective: Objective | None = None,
        *,
        passing: Passing = Passing.ONCE,
        opponent: Opponent | None = None,
        seed: int | None = None,
        tables: Tables = solved,
    ) -> None:
        style = Style.of(None, capacity, objective, passing, opponent)
        super().__init__(style, seed, tables, Budget())
