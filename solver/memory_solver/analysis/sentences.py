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
_BETTER = {
    Reason.TAKE_PAIR: "A known pair was overlooked.",
    Reason.NEW_CARD: "A new card was better.",
    Reason.SAFE_CARD: "A known card was safer.",
    Reason.PASS: "A pass was better.",
}


def explain_mistake(played: Reason, best: Reason, *, after_pass: bool) -> str:
    if after_pass and best is Reason.PASS:
        return "Passing back, to end the game, was better."
    return "The right idea, but another known card was better." if played is best else _BETTER[best]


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
