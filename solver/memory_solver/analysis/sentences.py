"""One sentence for a player to act on. None names a card, so none needs escaping."""

from memory_solver.game.state import GameState
from memory_solver.models.choices import Reason
from memory_solver.models.pairs.moves import Move
from memory_solver.players.player import Decision
from memory_solver.players.rule_of_thumb import cards_to_take

MOVES = {
    Move.PASS: "Pass: turn two cards that you already know, so that your opponent learns nothing.",
    Move.ONE_NEW: "Turn a new card and take the pair if you know its partner; "
    "otherwise turn a card that you already know.",
    Move.TWO_NEW: "Turn a new card and take the pair if you know its partner; "
    "otherwise turn another new card.",
}
_FIRST_FLIPS = {
    Reason.TAKE_PAIR: "You know where a pair lies: take it.",
    Reason.NEW_CARD: "You know of no pair, so turn a new card.",
    Reason.PASS: "Pass by turning two known cards that differ: a new card would help your "
    "opponent more than you.",
}
_SECOND_FLIPS = {
    Reason.TAKE_PAIR: "You have seen this card's partner: turn it and take the pair.",
    Reason.NEW_CARD: "You know no partner for this card, so try a new one.",
    Reason.SAFE_CARD: "You know no partner for this card, so turn one that you already know and "
    "give nothing more away.",
    Reason.PASS: "Finish the pass with another card that you already know.",
}
_GROUP_FLIPS = {
    Reason.TAKE_PAIR: "You know where the whole set lies: take it.",
    Reason.NEW_CARD: "You do not know where a whole set lies, so turn a new card.",
    Reason.SAFE_CARD: "You do not know where a whole set lies. Turn a card that you already know.",
}
_LOST_ATTEMPT = {
    Reason.NEW_CARD: "This attempt cannot match any more, so use it to look at a new card.",
    Reason.SAFE_CARD: "This attempt cannot match any more, so turn a card that you already know.",
}
REPEATED_MISS = "You had seen that these cards differ. Turn a card that you have not seen instead."
_INSTEAD_OF_A_FIRST_FLIP = {
    Reason.TAKE_PAIR: "A known pair was overlooked. You had seen both its cards, so take it first.",
    Reason.NEW_CARD: "Start with a card that you have not seen: it may match one that you know.",
    Reason.SAFE_CARD: "Start with a card that you already know.",
    Reason.PASS: "Turn two cards that you already know instead: here a new card helps the next "
    "player more than you.",
}
_INSTEAD_OF_A_LATER_FLIP = {
    Reason.TAKE_PAIR: "A known pair was overlooked. Turn this card's partner, which you had seen.",
    Reason.NEW_CARD: "Turn a card that you have not seen instead: it might have matched.",
    Reason.SAFE_CARD: "Turn a card that you already know instead, so that the next player learns "
    "nothing more.",
}
_INSTEAD_OF_A_LATER_FLIP[Reason.PASS] = _INSTEAD_OF_A_LATER_FLIP[Reason.SAFE_CARD]


def explain_mistake(state: GameState, played: Reason, best: Reason, *, after_pass: bool) -> str:
    """What to do instead."""
    if after_pass and best is Reason.PASS:
        return "Turn two known cards, as the last player did: stopping at this score was best."
    if played is best:
        return "Turn another of the cards that you know: it stays in mind longer, and matters more."
    if played is Reason.TAKE_PAIR and best is Reason.NEW_CARD:
        return "Leave that pair for now, and turn a new card: one of that rank would match at once."
    if best is Reason.TAKE_PAIR and state.rules.group_size > 2:
        return "A known set was overlooked. You had seen all its cards, so take it."
    return (_INSTEAD_OF_A_LATER_FLIP if state.face_up else _INSTEAD_OF_A_FIRST_FLIP)[best]


def explain_flip(state: GameState, decision: Decision) -> str:
    reason, face_up = decision.reason, state.face_up
    if decision.stalemate and reason is Reason.PASS:
        return "Pass back: ending the game at this score is your best result."
    if face_up and not state.can_still_match(face_up):
        return _LOST_ATTEMPT[reason]
    if state.rules.group_size > 2:
        return _GROUP_FLIPS[reason]
    sentence = (_SECOND_FLIPS if face_up else _FIRST_FLIPS)[reason]
    if reason is Reason.NEW_CARD and not face_up and cards_to_take(state, decision.memory):
        sentence = "Leave the pair that you know and turn a new card first: here that wins more."
    if decision.stalemate:
        return f"Stopping at this score would be best for you. To play on: {sentence.lower()}"
    return sentence
