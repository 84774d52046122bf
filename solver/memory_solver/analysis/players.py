"""A game's players as they really play: bots, people of a known level, and people with a rating."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from memory_solver.analysis.seats import Seats
from memory_solver.budget import Budget
from memory_solver.game.replay import Course
from memory_solver.game.state import GameState
from memory_solver.models.memory import Memory
from memory_solver.models.objective import Objective
from memory_solver.models.pairs.model import PairsSpec
from memory_solver.models.pairs.moves import Move
from memory_solver.models.spec import Tables
from memory_solver.players.forgetting import Forgetting
from memory_solver.players.oracle import TablePlayer
from memory_solver.players.style import Strategy, Style
from memory_solver.rating.attempts import AttemptCurves
from memory_solver.rating.likelihood import likelihoods, rating_after
from memory_solver.rating.rating import Rating, sample_levels, widened
from memory_solver.rating.recall import steps_to_recall
from memory_solver.simulation import tactics
from memory_solver.simulation.play_outs import PlayOuts
from memory_solver.simulation.position import Position, seats_in_turn

STEPS_TO_RATE = 300_000
"""For all the people together. A very long game is rated by its end."""


class ForecastBasis(StrEnum):
    SOLVED = "solved"
    SIMULATED = "simulated"
    APPROXIMATE = "approximate"
    """Something was left out: a bot's tactics, or a peek that not everyone has had."""


class PlayOutStart(NamedTuple):
    """All that play-outs depend on. The lists are by the position's seats."""

    position: Position
    players: list[int]
    forgettings: list[Forgetting]
    moves: tactics.Moves
    lacks_tactics: bool
    """Whether some bot is not played exactly, as when the loop cannot read its table."""


class RealPlayers:
    def __init__(self, known: Seats, course: Course, tables: Tables, budget: Budget) -> None:
        """The ratings learn from the whole course of the game."""
        start = course.start
        self._tables, self._budget = tables, budget
        self._styles, seats = known.levels | known.bots, range(start.rules.players)
        self._bots: dict[tuple[int, Style], tuple[TablePlayer, Memory]] = {}
        self.basis = ForecastBasis.APPROXIMATE if start.peeks_left_out else ForecastBasis.SIMULATED
        """Of all that has been played out so far."""
        self.levels = [getattr(self._styles.get(seat), "level", None) for seat in seats]
        """None for a bot with an M, and for someone new whose memory has not been tested."""
        self.ratings: list[Rating | None] = [None for _ in seats]
        if people := [seat for seat in seats if seat not in self._styles]:
            self._rate(people, known.ratings, course)

    def start(
        self, state: GameState, then: int | None = None, styles: Mapping[int, Style] = {}
    ) -> PlayOutStart:
        """`then` is as in `Position.of`. `styles` replace those players' own."""
        players, memories, lacks_tactics = seats_in_turn(state), {}, False
        seated = [styles.get(player) or self._styles[player] for player in players]
        moves = [tactics.always(Move.TWO_NEW)] * len(players)
        for seat, (player, style) in enumerate(zip(players, seated, strict=True)):
            if style.plays_as_people_do:
                continue
            bot, memories[player] = self._bot(player, style)
            memories[player].watch(state)
            # Such a memory holds what a secret preview showed last, which is only a guess.
            lacks_tactics |= style.capacity is not None and state.previewed_in is not None
            spec = next((spec for _, spec, _ in bot.models(state)), None)
            if not isinstance(spec, PairsSpec):
                lacks_tactics = True
            elif spec.objective is not Objective.SOLO:  # Alone, best play is how a level plays.
                moves[seat] = tactics.by_table(self._tables(spec), state.pairs_left, style.passing)
                # The loop's moves are whole attempts, and the bot may not have begun this one.
                if player == state.player and state.face_up and then is None:
                    then = bot.decide(state).candidates[0]
        position = Position.of(state, memories, then)
        forgettings = [style.forgetting for style in seated]
        return PlayOutStart(position, players, forgettings, tactics.stacked(moves), lacks_tactics)

    def play_outs(
        self, start: PlayOutStart, seed: int = 0, *, winner_only: bool = False
    ) -> PlayOuts:
        if start.lacks_tactics:
            self.basis = ForecastBasis.APPROXIMATE
        work = self._tables, self._budget
        return PlayOuts(
            start.position, start.forgettings, *work, start.moves, seed, winner_only=winner_only
        )

    def _rate(self, people: list[int], earlier: Mapping[int, Rating], course: Course) -> None:
        start, actions, _ = course
        # A snapshot's ratings have been widened for this game already.
        is_a_new_game = actions and start.start is None
        most_actions = STEPS_TO_RATE // (len(people) * steps_to_recall(start))
        latest = course.without_first(max(len(actions) - most_actions, 0))
        work = AttemptCurves(self._tables, self._budget), self._tables, self._budget
        for seat, game in likelihoods(people, latest, *work).items():
            before = earlier.get(seat, Rating())
            rating = rating_after(widened(before) if is_a_new_game else before, game)
            self.ratings[seat] = rating
            self.levels[seat] = rating.level if game.tested or seat in earlier else None
            self._styles[seat] = Style(Forgetting.at_level(sample_levels(rating)), Strategy.TWO_NEW)

    def _bot(self, player: int, style: Style) -> tuple[TablePlayer, Memory]:
        if (player, style) not in self._bots:
            bot = TablePlayer(style, None, self._tables, self._budget)
            self._bots[player, style] = bot, Memory(style.capacity, player)
        return self._bots[player, style]
