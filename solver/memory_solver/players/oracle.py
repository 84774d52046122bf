"""The player who plays by a solved table where there is one, and else by the rule of thumb."""

from enum import StrEnum

from memory_solver.errors import choice
from memory_solver.game.state import GameState
from memory_solver.models.choices import Choice, Reason, Situation
from memory_solver.models.knowledge import Knowledge, slot_of
from memory_solver.models.model import Setting
from memory_solver.models.ranking import Ranker
from memory_solver.models.registry import MODELS, solved, table_for
from memory_solver.models.tables import Objective, Tables, TableSpec
from memory_solver.players.memory import Memory
from memory_solver.players.player import BasePlayer, Decision, default_objective, new_cards
from memory_solver.players.rule_of_thumb import rule_of_thumb


class Passing(StrEnum):
    ONCE = "once"
    """Never answers a pass with a pass, so that a game always ends."""
    ALWAYS = "always"
    NEVER = "never"


class OraclePlayer(BasePlayer):
    """Plays as well as a memory of `capacity` keys allows. The arguments are those of `advise`."""

    def __init__(
        self,
        capacity: int | None = None,
        objective: Objective | None = None,
        *,
        passing: Passing = Passing.ONCE,
        seed: int | None = None,
        tables: Tables = solved,
    ) -> None:
        super().__init__(seed)
        self.memory = Memory(capacity)
        self.objective = choice(Objective, objective, "objective") if objective else None
        self.passing = choice(Passing, passing, "passing")
        self.ranker = Ranker(tables)

    def decide(self, state: GameState) -> Decision:
        self.memory.watch(state)
        if covered := self.solved_situation(state):
            decision = self._by_table(state, *covered)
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
        return [self.objective or default_objective(state)]

    def solved_situation(self, state: GameState) -> tuple[TableSpec, Situation] | None:
        """A table for the game that was last watched, and the game as its model sees it."""
        for objective in self.objectives(state):
            setting = self._setting(state, objective)
            if setting and (spec := table_for(setting)):
                return spec, self._situation(state, setting, spec)
        return None

    def _situation(self, state: GameState, setting: Setting, spec: TableSpec) -> Situation:
        slots, capacity = self.memory.in_mind(state), self.memory.capacity
        lefts = list(map(state.deck.cards_left, slots))
        knowledge = Knowledge(
            slots=bytes(map(slot_of, map(len, slots.values()), lefts)),
            fours=setting.fours - lefts.count(4),
            twos=setting.twos - lefts.count(2),
            capacity=setting.fours + setting.twos if capacity is None else capacity,
            ordered=MODELS[spec.model].ordered_slots(setting),
        )
        lead = 0
        if spec.objective is Objective.WIN:
            scores = state.scores
            lead = 2 * scores[state.player] - sum(scores[player] for player in state.playing)
        after_pass, remembered = self.memory.after_pass, self.memory.face_up_was_remembered
        return Situation(knowledge, lead, after_pass, bool(state.face_up), remembered)

    def positions(self, state: GameState, choices: list[Choice]) -> list[int]:
        """The face-down cards that these choices stand for."""
        slots = self.memory.in_mind(state)
        if choices[0].slot is None:
            return new_cards(state, slots)
        known = list(slots.values())
        cards = {at for each in choices if each.slot is not None for at in known[each.slot]}
        return sorted(cards.difference(state.face_up))

    def _setting(self, state: GameState, objective: Objective) -> Setting | None:
        """None under rules that no model knows."""
        rules, deck = state.rules, state.deck
        if rules.group_size != 2 or rules.sides is not None or deck.has_duds:
            return None
        make_up = deck.make_up()
        if make_up is None or not make_up.keys() <= {2, 4}:
            return None
        return Setting(
            objective=objective,
            capacity=self.memory.capacity,
            twos=make_up.get(2, 0),
            fours=make_up.get(4, 0),
            players=rules.players - len(state.left),
            extra_turn=rules.extra_turn,
        )

    def _by_table(self, state: GameState, spec: TableSpec, situation: Situation) -> Decision:
        value, best, best_without_passing = self.ranker.rank(spec, situation)
        stalemate = best[0].reason is Reason.PASS and situation.after_pass
        if self.passing is Passing.NEVER or (stalemate and self.passing is Passing.ONCE):
            best = best_without_passing
        candidates = self.positions(state, situation.equivalent_choices(best))
        # Adding 0.0 turns -0.0 into 0.0.
        value = (-value if spec.objective is Objective.SOLO else value) + 0.0
        return Decision(
            best[0].reason, candidates, spec.objective, self.memory.slots, value, stalemate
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
        for position, card, _ in reversed(list(state.cards_seen())):
            keys.add(card.key)
            if len(keys) > capacity:
                break
            recent.add(position)
        slots, partners = self.memory.slots, state.rules.group_size - 1
        safe = [at for at in first_cards if len(slots[cards[at].key] & recent - {at}) >= partners]
        return safe or first_cards
