"""Games as people of a known level, honest or not, would play them."""

import random

from memory_solver import Bot, Game, GameState, Rules, Show, player_at_level
from tests.support.reference import PACK

PAIRS = {"board": list(range(10)) * 2}
DECKS = {
    "pairs": PAIRS,
    "sides": PAIRS | {"sides": [0] * 10 + [1] * 10},
    "duds": {"board": [*PAIRS["board"], "x", "x"], "duds": ["x"]},
    "triples": {"board": list(range(6)) * 3, "group_size": 3},
    "triples, all turned": {"board": list(range(6)) * 3, "group_size": 3, "turn_all": True},
    "fours": {"board": list(range(4)) * 4, "group_size": 4},
    "playing cards": {"board": PACK[:24], "match": "rank"},
}


def shuffled(deck, rng):
    cards = deck["board"]
    parts = [cards[: len(cards) // 2], cards[len(cards) // 2 :]] if "sides" in deck else [cards]
    return [card for part in parts for card in rng.sample(part, len(part))]


def played(deck, levels, seed, peeks=0.0, preview=False, with_bots=False):
    """Seat 0 looks at the deal for this share of its guesses."""
    rng, rules = random.Random(seed), {name: deck[name] for name in deck.keys() - {"board"}}
    board = shuffled(deck, rng)
    state, flips = GameState(board, Rules(players=len(levels), **rules)), []
    if preview:
        flips.append(Show())
        state.push(Show())
    players = [player_at_level(level, seed=seed) for level in levels]
    while not state.finished and len(flips) < 1500:
        decision = players[state.player].decide(state)
        cards = decision.candidates
        if (
            state.face_up
            and not state.player
            and decision.reason == "new_card"
            and rng.random() < peeks
        ):
            cards = [at for at in cards if state.can_still_match((*state.face_up, at))] or cards
        flips.append(rng.choice(cards))
        state.push(flips[-1])
    bots = [Bot(*each) for each in enumerate(levels)][1:] if with_bots else ()
    return Game(board=board, players=len(levels), flips=flips, bots=bots, **rules)


def totals(rated):
    """The rating, and the counts that a game and many games both have."""
    names = "level low high chances recalled luck blind_matches blind_matches_expected"
    return tuple(getattr(rated, name) for name in names.split())
