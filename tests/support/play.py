"""Boards to order, and bots that play them through `advise`."""

from dataclasses import replace

from memory_solver import Flip, Game, Match, Seen, Snapshot, advise, validate
from tests.support.reference import PACK

DECKS = {
    "pairs": (Match.IDENTICAL, list("abcdef") * 2),
    "fours": (Match.RANK, PACK[:16]),
    "colours": (Match.RANK_COLOR, PACK[:12]),
    "mixed": (Match.IDENTICAL, list("aaaabbbbccddee")),
    "sixes": (Match.IDENTICAL, list("aaaaaabbbbbbcc")),
}


def game_at(slots=(), unseen=(), lead=0, **options):
    """A game in which memory holds these (known, left) slots, oldest first."""
    board, seen = [], []
    for key, (known, left) in enumerate([*slots, *((0, left) for left in unseen)]):
        seen += [Seen(len(board) + card, key) for card in range(known)]
        board += [key] * left
    taken = range(len(board), len(board) + 2 * abs(lead))
    board += ["taken"] * len(taken)
    scores = [max(lead, 0), max(-lead, 0)] if lead else []
    start = Snapshot(seen=seen, taken=taken, scores=scores, last_miss_seen_before=False)
    return Game(board=board, start=start, **options)


def play(game, cards, choose, *, snapshots=False, limit=3000):
    """Turns the cards that `choose(game)` names until the game ends, or it says None."""
    for _ in range(limit):
        verdict = validate(game)
        assert verdict.legal, verdict.violation
        if snapshots:
            game = replace(game, start=verdict.state, flips=[])
        position = None if verdict.finished else choose(game)
        if position is None:
            return game, verdict
        game = replace(game, flips=[*game.flips, Flip(position, cards[position])])
    raise AssertionError("the game does not end")


def bot(*arguments, stop_at_stalemate=False, **options):
    def choose(game):
        advice = advise(game, *arguments, **options)
        return None if stop_at_stalemate and advice.stalemate else advice.position

    return choose
