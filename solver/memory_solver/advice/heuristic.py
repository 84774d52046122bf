"""Sensible play for the games that no model covers. It never passes, so every game ends."""

from memory_solver.advice.choices import NEW_CARD, Choice, Reason
from memory_solver.advice.observer import Observer


def rule_of_thumb(observer: Observer) -> list[Choice]:
    """The flips to choose from, all for the same reason."""
    slots = list(observer.slots().values())
    if observer.referee.face_up is None:
        pairs = [Choice(Reason.TAKE_PAIR, i) for i, known in enumerate(slots) if len(known) > 1]
        return pairs or [NEW_CARD]
    others = len(slots) - 1
    if len(slots[-1]) > 1:
        return [Choice(Reason.TAKE_PAIR, others)]
    # With two other keys in memory, a new card is likelier to help the next player than to match.
    # But once every key is known, the next player clears the table anyway.
    worth_hiding = others >= 2 and len(slots) < observer.referee.deck.pairs_left
    if worth_hiding and not observer.alone and not observer.face_up_was_remembered:
        return [Choice(Reason.SAFE_CARD, index) for index in range(others)]
    return [NEW_CARD]
