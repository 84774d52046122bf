"""Judges a game as it was really played: what each overlooked match cost against these players."""

from typing import NamedTuple

from memory_solver.analysis.judge import ReviewedFlip, in_the_light_of, reason_for
from memory_solver.analysis.players import PlayOutStart, RealPlayers
from memory_solver.analysis.sentences import KNOWN_DUD, explain_mistake
from memory_solver.budget import Budget
from memory_solver.game.events import Attempt, Flip
from memory_solver.game.state import GameState
from memory_solver.models.choices import Reason
from memory_solver.models.memory import Memories
from memory_solver.models.spec import Tables
from memory_solver.players.forgetting import NEVER_FORGETS
from memory_solver.players.oracle import TablePlayer
from memory_solver.players.rule_of_thumb import cards_to_take
from memory_solver.players.style import TOP_LEVEL, Style
from memory_solver.simulation.position import CannotPlayOut

PERFECT_MEMORY = Style.of(NEVER_FORGETS)
GAMES_FOR_A_COST, FEWEST_GAMES = 400, 40
"""For each of its two sides. The first leaves a cost an error of about 0.2 on 12 pairs."""


class _Overlook(NamedTuple):
    flip: ReviewedFlip
    """As it stands in the review if the attempt turns out to miss."""
    key: str
    starts: tuple[PlayOutStart, PlayOutStart] | None
    """Of taking the match, and of the flip that was made."""


class MatchJudge:
    """A mistake is an attempt that missed, although the player had been shown a match."""

    def __init__(self, players: RealPlayers, steps: float, tables: Tables, budget: Budget) -> None:
        """`steps` are for the play-outs from each position."""
        self.flips: dict[int, ReviewedFlip] = {}
        """By their index."""
        self._players, self._steps = players, steps
        self._for_margin = TablePlayer(Style.of(), None, tables, budget)
        self._to_win = TablePlayer(Style.of(TOP_LEVEL), None, tables, budget)
        self._memories = Memories(None)
        self._attempt: list[int] = []
        self._overlooks: list[_Overlook] = []
        """These two are of the attempt in progress."""
        self._waiting: dict[str, list[int]] = {}
        """By key, the mistakes whose match nobody has taken yet."""

    def push(self, state: GameState, index: int, action: Flip) -> None:
        if not state.face_up:
            self._attempt, self._overlooks = [], []
        state.learn(action)
        memory, position = self._memories.of_the_mover(state), int(action.position)
        played = reason_for(state, memory, position)
        flip = ReviewedFlip(state.player, position, played, played, None, 0.0, False, None, index)
        if played is not Reason.NEW_CARD and state.deck.cards[position].dud:
            flip = flip._replace(best=Reason.NEW_CARD, comment=KNOWN_DUD)
        self.flips[index] = flip
        self._attempt.append(index)
        takes = cards_to_take(state, memory.slots)
        if takes and position not in takes and not self._is_advised(state, position, takes):
            self._overlooks.append(self._overlook(state, flip, takes[-1]))
        if attempt := state.push(action):
            self._end_attempt(attempt, state.deck.cards[position].key)

    def _is_advised(self, state: GameState, position: int, takes: list[int]) -> bool:
        """Now and then it is best to leave a match lying, and following advice is no mistake."""
        if position in self._for_margin.decide(state).candidates:
            return True
        # To win, it may pay to leave a match whose key has further cards.
        keys = (state.deck.cards[at].key for at in takes)
        has_more = all(state.deck.cards_left(key) > state.rules.group_size for key in keys)
        return has_more and position in self._to_win.decide(state).candidates

    def _overlook(self, state: GameState, flip: ReviewedFlip, best: int) -> _Overlook:
        comment = explain_mistake(state, flip.played, Reason.TAKE_PAIR, after_pass=False)
        flip = flip._replace(best=Reason.TAKE_PAIR, best_position=best, comment=comment)
        start, styles = self._players.start, {state.player: PERFECT_MEMORY}
        try:
            starts = start(state, best, styles), start(state, flip.position, styles)
        except CannotPlayOut:
            starts = None
        return _Overlook(flip, state.deck.cards[best].key, starts)

    def _end_attempt(self, attempt: Attempt, key: str) -> None:
        flips = self.flips
        if attempt.matched:
            for index in self._waiting.pop(key, ()):
                taken = {"taken_by": attempt.player, "taken_at": self._attempt[-1]}
                flips[index] = flips[index]._replace(**taken)  # type: ignore[arg-type]
        elif self._overlooks:
            flips.update((each.flip.index, each.flip) for each in self._overlooks)
            first, cost = self._overlooks[0], self._cost()
            flips[first.flip.index] = first.flip._replace(cost=cost, overlooked_pair=True)
            self._waiting.setdefault(first.key, []).append(first.flip.index)
        for index in self._attempt:
            flips[index] = in_the_light_of(flips[self._attempt[-1]], flips[index])

    def _cost(self) -> float | None:
        """The player forgets nothing from here on. Otherwise one match would be charged again and
        again, and the costs would not add up."""
        loss = 0.0
        for _, _, starts in self._overlooks:
            if starts is None:
                return None
            taking, instead = map(self._margin, starts)
            if taking is None or instead is None:
                return None
            loss += taking - instead
        # The play-outs are a sample, so a mistake that costs next to nothing may seem to gain.
        return max(round(loss, 1), 0.0)

    def _margin(self, start: PlayOutStart) -> float | None:
        play_outs = self._players.play_outs(start)
        return play_outs.play(GAMES_FOR_A_COST, self._steps, FEWEST_GAMES).margin.mean
