"""One sentence for a player to act on. None names a card, so none needs escaping."""

from memory_solver.advice.choices import Reason
from memory_solver.pairs.moves import Move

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


def explain_flip(reason: Reason, *, second: bool, knows_pair: bool, stalemate: bool) -> str:
    if stalemate and reason is Reason.PASS:
        return "Pass back: ending the game at this score is your best result."
    sentence = (_SECOND_FLIPS if second else _FIRST_FLIPS)[reason]
    if knows_pair and not second and reason is Reason.NEW_CARD:
        sentence = "Leave the pair that you know and turn a new card first: here that wins more."
    if stalemate:
        return f"Stopping at this score would be best for you. To play on: {sentence.lower()}"
    return sentence
