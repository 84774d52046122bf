"""One sentence for a player to act on. None names a card, so none needs escaping."""

from memory_solver.game.state import GameState
from memory_solver.models.choices import Reason
from memory_solver.models.pairs.moves import Move
from memory_solver.players.player import Decision
from memory_solver.players.rule_of_thumb import cards_to_take
from memory_solver.players.style import Passing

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
    Reason.SAFE_CARD: "Start with a card that you know, then try a new one: that shows less.",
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
    Reason.SAFE_CARD: "Turn a card that you already know: here that does better than a new one.",
    Reason.PASS: "Pass by turning only cards that you know: a new one would help the next player "
    "more than you.",
}
_LOST_ATTEMPT = {
    Reason.NEW_CARD: "This attempt cannot match any more, so use it to look at a new card.",
    Reason.SAFE_CARD: "This attempt cannot match any more, so turn a card that you already know.",
}
_LOST_ATTEMPT[Reason.PASS] = _LOST_ATTEMPT[Reason.SAFE_CARD]
_NAMED_TOGETHER = {
    Reason.TAKE_PAIR: "You know which cards match: name them.",
    Reason.NEW_CARD: "Name a card that you do not know.",
    Reason.SAFE_CARD: "Name a card that you know, along with a new one that may match it.",
    Reason.PASS: _GROUP_FLIPS[Reason.PASS],
}

# A review may be of someone else's game, so its sentences do not say "you".
KNOWN_DUD = "This card had been seen to match nothing. Leave it alone."
REPEATED_MISS = "These cards had been seen to differ. Turn a new card instead."
LUCKY_MATCH = "This matched by luck. Cards that had been seen would have matched for certain."
_INSTEAD_OF_A_FIRST_FLIP = {
    Reason.TAKE_PAIR: "A known pair was overlooked. Both cards had been seen, so take it first.",
    Reason.NEW_CARD: "Start with a new card: it may match a known one.",
    Reason.SAFE_CARD: "Start with a known card.",
    Reason.PASS: "Turn two known cards instead: here a new card mostly helps the next player.",
}
_INSTEAD_OF_A_LATER_FLIP = {
    Reason.TAKE_PAIR: "A known pair was overlooked. Turn this card's partner, which had been seen.",
    Reason.NEW_CARD: "Turn a new card instead: it might have matched.",
    Reason.SAFE_CARD: "Turn a known card instead, so that the next player learns nothing more.",
}
_INSTEAD_OF_A_LATER_FLIP[Reason.PASS] = _INSTEAD_OF_A_LATER_FLIP[Reason.SAFE_CARD]
_INSTEAD_OF_A_NAMED_CARD = {
    Reason.TAKE_PAIR: "A known match was overlooked. All its cards had been seen, so name them.",
    Reason.NEW_CARD: "Name a card that has not been seen instead.",
    Reason.SAFE_CARD: "Name a known card along with a new one instead.",
    Reason.PASS: "Name only known cards instead: here a new one mostly helps the next player.",
}
_INSTEAD_OF_A_GROUP = {
    Reason.NEW_CARD: "turn a new card first",
    Reason.SAFE_CARD: "turn this known card",
}


def explain_mistake(state: GameState, played: Reason, best: Reason, *, after_pass: bool) -> str:
    """What to do instead."""
    if after_pass and best is Reason.PASS:
        return "Turn two known cards, as the last player did: stopping at this score was best."
    if state.rules.together and played is not best:
        return _INSTEAD_OF_A_NAMED_CARD[best]
    if played is best is Reason.NEW_CARD:
        return "Start with a new card on the other side instead."
    if played is best:
        return "Turn another of the known cards: here it matters which."
    if played is Reason.TAKE_PAIR and best is Reason.NEW_CARD:
        group = state.rules.group_name
        return f"Leave that {group} for now, and turn a new card: here that wins more."
    if best is Reason.TAKE_PAIR and state.rules.group_size > 2:
        return "A known set was overlooked. All its cards had been seen, so take it."
    return (_INSTEAD_OF_A_LATER_FLIP if state.face_up else _INSTEAD_OF_A_FIRST_FLIP)[best]


def explain_flip(state: GameState, decision: Decision, passing: Passing) -> str:
    reason, face_up = decision.reason, state.face_up
    if decision.stalemate and reason is Reason.PASS:
        return "Pass back: ending the game at this score is your best result."
    if state.in_view and not state.can_still_match(face_up):
        return _LOST_ATTEMPT[reason]
    sentences = _SECOND_FLIPS if face_up else _FIRST_FLIPS
    sentences = _GROUP_FLIPS if state.rules.group_size > 2 else sentences
    sentence = (_NAMED_TOGETHER if state.rules.together else sentences)[reason]
    if reason in _INSTEAD_OF_A_GROUP and cards_to_take(state, decision.memory):
        instead = _INSTEAD_OF_A_GROUP[reason]
        sentence = (
            f"Leave the {state.rules.group_name} that you know and {instead}: here that wins more."
        )
    if decision.stalemate and passing is Passing.ONCE:
        return f"Stopping at this score would be best for you. To play on: {sentence.lower()}"
    return sentence
