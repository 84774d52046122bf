"""Sensible play under any rules, with no table. It never passes, so every game ends."""

from memory_solver.game.state import GameState
from memory_solver.models.choices import Reason
from memory_solver.models.memory import Memory, Slots, new_cards

Flips = tuple[Reason, list[int]]
"""Equally good positions, those of the oldest key first."""


def take_or_explore(state: GameState, slots: Slots) -> Flips:
    """Takes a group that is known, and otherwise turns a card that is not."""
    if known := cards_to_take(state, slots):
        return Reason.TAKE_PAIR, known
    if new := new_cards(state, slots):
        return Reason.NEW_CARD, new
    # The attempt cannot match, but it must be finished.
    return Reason.SAFE_CARD, [at for at in state.legal_flips() if not state.deck.cards[at].dud]


def rule_of_thumb(state: GameState, memory: Memory) -> Flips:
    """As `take_or_explore`, but it gives little away and holds on to a half-found group."""
    slots = memory.with_every_dud_seen(state)
    reason, positions = take_or_explore(state, slots)
    explores = reason is Reason.NEW_CARD and not state.rules.together
    if explores and (known := _to_keep(state, memory) or _to_hide(state, memory)):
        return Reason.SAFE_CARD, known
    return reason, positions


def cards_to_take(state: GameState, slots: Slots) -> list[int]:
    """The remembered cards that lead to a match for certain."""
    face_up, cards = state.face_up, state.deck.cards
    needed = state.rules.group_size - len(face_up)
    if state.named and not any(known.issuperset(face_up) for known in slots.values()):
        return []  # Only memory can say what a named card shows.
    if face_up:
        partners = _legal(state, slots.get(cards[face_up[0]].key, set()))
        return partners if len(partners) >= needed and state.can_still_match(face_up) else []
    return [
        first
        for known in slots.values()
        if len(known) >= needed and _can_match(state, known)
        for first in sorted(known)
    ]


def _can_match(state: GameState, known: set[int]) -> bool:
    """Whether these cards of one key are no duds, and lie on both sides if there are sides."""
    first = min(known)
    return not state.deck.cards[first].dud and any(state.may_follow(first, at) for at in known)


def _legal(state: GameState, positions: set[int]) -> list[int]:
    """Those of these cards that may follow the face-up ones."""
    face_down = sorted(positions.difference(state.face_up))
    return [position for position in face_down if state.may_follow(state.face_up[0], position)]


def _to_keep(state: GameState, memory: Memory) -> list[int]:
    """Starts with the best-known group, where a full memory would otherwise soon lose it."""
    if state.face_up or state.rules.group_size == 2 or len(memory.slots) != memory.capacity:
        return []
    cards = state.deck.cards
    groups = [known for known in memory.slots.values() if not cards[min(known)].dud]
    largest = max(groups, key=len, default=set())
    return sorted(largest) if len(largest) > 1 else []


def _to_hide(state: GameState, memory: Memory) -> list[int]:
    """Ends an attempt with a known card, where a new one would mostly help the next player."""
    if not state.face_up or len(state.playing) == 1:
        return []
    *others, _ = slots = list(memory.in_mind(state).values())
    if state.can_still_match(state.face_up):
        # With two other keys in memory, a new card is likelier to help than to match. But once
        # every key is known, the next player clears the table anyway.
        worth_hiding = len(others) >= 2 and len(slots) < state.pairs_left
        if not worth_hiding or memory.face_up_was_remembered:
            return []
        slots = others
    return [at for known in slots for at in _legal(state, known) if not state.deck.cards[at].dud]
