"""From a game document to a state. Errors name their place in the document."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, replace
from functools import partial
from itertools import accumulate, chain
from typing import Any, NamedTuple

from memory_solver.errors import InputError, SetupError, whole
from memory_solver.game.cards import Match
from memory_solver.game.deck.dealt import RANK_HINT
from memory_solver.game.deck.hidden import HiddenDeck
from memory_solver.game.document import Game, IllegalFlip, Violation
from memory_solver.game.events import (
    Action,
    Cell,
    Flip,
    IllegalAction,
    Show,
    Shuffle,
    ViolationCode,
    is_flip,
)
from memory_solver.game.looks import Showing
from memory_solver.game.rules import Rules
from memory_solver.game.setup import SetUp
from memory_solver.game.snapshot import Snapshot
from memory_solver.game.spellings import plain_playing_card
from memory_solver.game.state import GameState
from memory_solver.game.written import read_action, read_snapshot

_RULES = [field.name for field in fields(Rules)]


class Course(NamedTuple):
    """Legal actions, with the states before and after them."""

    start: GameState
    actions: Sequence[Action]
    end: GameState

    def without_first(self, count: int) -> "Course":
        if not count:
            return self
        return Course(self.start.after(self.actions[:count]), self.actions[count:], self.end)


class Replay:
    """A state at the game's start, and the actions to push. Every card is read up front."""

    def __init__(
        self, game: Game, turn: Sequence[Action | Cell] = (), *, timed: bool = False
    ) -> None:
        board, row_lengths = _flattened(game.board, "board")
        rules = {name: getattr(game, name) for name in _RULES}
        rules["match"] = game.match or Match.IDENTICAL
        rules["sides"] = _flattened(game.sides, "sides")[0]
        rules["reveal_ms"] = game.reveal_ms if timed else None
        start = read_snapshot(game.start) if isinstance(game.start, Mapping) else game.start
        self.state = GameState(board, Rules(**rules), size=game.size, deck=game.deck, start=start)
        if game.preview:
            _preview(self.state)
        self._row_starts = _row_starts(row_lengths, game.columns, self.state.deck.cells)
        self._outside: dict[tuple[str, int], str] = {}
        """Why a Cell is not on the board, by its place in the document."""
        self._by_cell: set[tuple[str, int]] = set()
        """The places of the actions that were sent by row and column."""
        self._faces: set[str] = set()
        self.flips = self._read(game.flips, "flips")
        self.turn = self._read([*game.turn, *turn], "turn")
        if game.match is None and game.deal_field == "size":
            known = (card.face for card in self.state.deck.cards.values())
            _refuse_a_pack_played_as_pictures(self._faces.union(known))

    def course(self) -> Course:
        """Raises IllegalFlip unless all the actions are legal."""
        start = self.state.copy()
        if violation := self.run():
            raise IllegalFlip(violation)
        return Course(start, [*self.flips, *self.turn], self.state)

    def run(self) -> Violation | None:
        """Pushes the flips and then the claimed turn, up to the first that is illegal."""
        state, field, index = self.state, "flips", 0
        try:
            # Most games are bare positions, which need not be told apart one by one.
            push: Any = state.flip if _are_positions(self.flips) else state.push
            for index, action in enumerate(self.flips):  # noqa: B007
                push(action)
            field, claimed = "turn", state.turn
            for index, action in enumerate(self.turn):
                if state.turn != claimed and not state.finished:
                    message = f"the turn has ended, and player {state.player} starts the next"
                    return Violation(ViolationCode.TURN_OVER, field, index, message)
                state.push(action)
        except IllegalAction as illegal:
            message = illegal.message
            if is_flip((self.flips if field == "flips" else self.turn)[index]):
                state.take_back_named()
            if (field, index) in self._by_cell:
                message = illegal.worded(self._as_a_cell)
            if illegal.code is ViolationCode.OUT_OF_RANGE:
                message = self._outside.get((field, index), message)
            return Violation(illegal.code, field, index, message)
        except InputError as error:
            raise error.within(f"{field}[{index}]") from None
        return None

    def _read(self, actions: Sequence[Any], field: str) -> Sequence[Action]:
        actions = list(actions)
        if _are_positions(actions):
            return actions
        read = []
        for index, given in enumerate(actions):
            action = Flip(given) if isinstance(given, Cell) else given  # type: ignore[arg-type]
            if isinstance(action, Mapping):
                try:
                    action = read_action(action)
                except InputError as error:
                    raise error.within(f"{field}[{index}]") from None
            if isinstance(action, Flip | Show):
                if action.card is not None:
                    self._read_card(action.card, field, index)
                if isinstance(action.position, Cell):
                    position = self._position(action.position, field, index)
                    moved = (
                        action._replace if isinstance(action, Flip) else partial(replace, action)
                    )
                    action = moved(position=position)
            elif isinstance(action, Shuffle):
                board, rows = _flattened(action.board, f"{field}[{index}].board")
                action = Shuffle(board)
                if rows and self._row_starts:
                    self._by_cell.add((field, index))
            elif isinstance(action, list | tuple):
                cure = "give a cell as Cell(row, col), and an attempt as two flips"
                raise InputError(f"{field}[{index}]", f"two numbers could be either; {cure}")
            read.append(action)
        return read

    def _read_card(self, written: Any, field: str, index: int) -> None:
        try:
            self._faces.add(self.state.deck.reader.read(written).face)
        except SetupError as error:
            raise SetupError(f"{field}[{index}].card", error.message) from None

    def _position(self, cell: Cell, field: str, index: int) -> int:
        starts, place = self._row_starts, f"{field}[{index}]"
        if starts is None:
            cure = "send the board in rows, or give columns"
            raise SetupError(f"{place}.row", f"the board has no rows; {cure}")
        row, col = whole(cell.row, f"{place}.row"), whole(cell.col, f"{place}.col")
        rows = len(starts) - 1
        self._by_cell.add((field, index))
        if not 0 <= row < rows:
            name, given, count = "rows are", row, rows
        elif not 0 <= col < starts[row + 1] - starts[row]:
            name, given, count = f"row {row} has columns", col, starts[row + 1] - starts[row]
        else:
            return starts[row] + col
        hint = " (counted from 1? the first is 0)" if given == count else ""
        self._outside[field, index] = f"{name} 0 to {count - 1}, not {given}{hint}"
        return -1

    def _as_a_cell(self, position: int) -> str:
        starts = self._row_starts or []
        row = bisect_right(starts, position) - 1
        return f"row {row}, col {position - starts[row]}"


def _are_positions(actions: Sequence[Any]) -> bool:
    return set(map(type, actions)) <= {int}


def _preview(state: GameState) -> None:
    """Shows every card, unless the game's `start` comes after that."""
    start = state.start or Snapshot()
    # A snapshot that we gave out after a shuffle may list nothing either.
    reshuffled = start.flips_made and start.never_seen is not None
    is_fresh = not (start.seen or start.taken or reshuffled)
    if isinstance(state.deck, HiddenDeck):
        if is_fresh or start.never_seen == 0:
            turn = state.turn - 1 if is_fresh else -1
            state.history_known, state.previewed_in = False, turn
            state.previews.sizes[Showing(turn, None, 0)] = state.deck.cells
    elif is_fresh:
        state.push(Show())


def set_up_of(game: Game, *, preview: bool) -> SetUp:
    """For many games that each deal this one's cards afresh."""
    if game.start is not None or len(game.flips) or len(game.turn):
        field = "start" if game.start is not None else "flips" if len(game.flips) else "turn"
        raise InputError(field, "these games begin at a fresh table; leave this out")
    return Replay(game).state.deck.set_up._replace(preview=bool(preview or game.preview))


def _flattened(cells: Sequence[Any] | None, field: str) -> tuple[Any, list[int] | None]:
    """The cells by position, and the lengths of the rows if they came in rows."""
    if hasattr(cells, "tolist"):  # A numpy array, which may have rows.
        cells = cells.tolist()  # type: ignore[union-attr]
    kinds = set() if cells is None else set(map(type, cells))
    if cells is None or list not in kinds:
        return cells, None
    if len(kinds) > 1:
        raise SetupError(field, "it mixes rows and cells; give a list of rows, or one flat list")
    return list(chain.from_iterable(cells)), [len(row) for row in cells]


def _row_starts(lengths: list[int] | None, columns: int | None, cells: int) -> list[int] | None:
    """Each row's first position, and then the end of the last row."""
    if columns is None:
        return None if lengths is None else [0, *accumulate(lengths)]
    starts = [*range(0, cells, whole(columns, "columns", least=1)), cells]
    if lengths is not None and starts != [0, *accumulate(lengths)]:
        raise SetupError("columns", "the board's rows have another length; leave columns out")
    return starts


def _refuse_a_pack_played_as_pictures(faces: Iterable[str]) -> None:
    """With no deal to check, two nines would silently count as a miss."""
    ranks = []
    for face in faces:
        rank, suit = plain_playing_card(face) or ("", "")
        if not suit:
            return
        ranks.append(rank)
    if len(set(ranks)) < len(ranks):
        raise SetupError("match", f'{RANK_HINT}; for pictures, add "match": "{Match.IDENTICAL}"')
