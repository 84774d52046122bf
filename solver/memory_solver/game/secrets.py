"""What an analysis may know of the faces: all that a preview showed, and nobody else's peeks."""

from collections.abc import Sequence

from memory_solver.game.deck.hidden import HiddenDeck
from memory_solver.game.events import Action
from memory_solver.game.observations import SHOWN, Peek
from memory_solver.game.replay import Course
from memory_solver.game.state import GameState


def as_known_to(player: int | None, game: Course) -> tuple[Course, set[int]]:
    """Also the cards whose faces had to be guessed, as in `with_the_preview_known`."""
    secret = _secret_cards(game.end, player)
    start = _without_peeks_at(secret, game.start)
    known, guessed = with_the_preview_known(start, game.actions)
    end = _without_peeks_at(secret, game.end) if known is start else known.after(game.actions)
    return Course(known, game.actions, end), guessed


def _secret_cards(end: GameState, player: int | None) -> frozenset[int]:
    """Those that someone has peeked at, but that this player (or someone else) has not seen."""
    viewers = set(end.playing) if player is None else {end.rules.seat(player)}
    private = () if end.finished else end.peeks.keys() - end.seen.keys()
    return frozenset(at for at in private if not viewers <= end.peeks[at].keys())


def _without_peeks_at(secret: frozenset[int], state: GameState) -> GameState:
    """Nobody has peeked at these cards, or will. Nothing that follows from it gives them away."""
    if not secret:
        return state
    state = state.copy()
    state.peeks_left_out, unseen = secret, secret - state.seen.keys()
    for position in unseen:
        state.peeks.pop(position, None)
        state.previews.of_card.pop(position, None)
    state.observations = [
        each for each in state.observations if type(each[2]) is not Peek or each[0] not in unseen
    ]
    return state


def with_the_preview_known(
    start: GameState, actions: Sequence[Action]
) -> tuple[GameState, set[int]]:
    """For a secret deal: a start that knows what its preview showed, from the later flips.

    The cards that were never turned get any faces that fit, and their positions are returned too.
    A preview treats them all alike, so which of them has which face changes no chance.
    """
    if start.previewed_in is None or start.history_known:
        return start, set()
    played = start.copy()
    deck = played.deck  # A shuffle replaces it, and ends the preview's effect.
    for action in actions:
        played.push(action)
    assert isinstance(deck, HiddenDeck)
    guessed = deck.guess_the_rest()

    start = start.copy()
    previewed = sorted(start.deck.on_table.difference(start.seen) & deck.cards.keys())
    for position in previewed:
        start.deck.learn(position, deck.cards[position])
        start.previews.of_card[position] = start.history(position)
    start.seen = dict.fromkeys(previewed, turn := start.previewed_in or 0) | start.seen
    start.observations[:0] = [(at, deck.cards[at].key, SHOWN, turn) for at in previewed]
    start.history_known = True
    return start, guessed
