"""Which games are fit to count. Luck assumes that a card never seen could be any such card."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from enum import StrEnum
from itertools import combinations

from memory_solver.rating.evidence import Evidence
from memory_solver.rating.luck import luck_ratio

CARDS_THAT_NAME_A_DEAL = 4
"""Two games that show this many cards in the same places, and none that differ, had one deal."""
DEALS_THAT_SHOW_A_PATTERN = 3
LARGEST_KEY_IN_A_PATTERN = 4


class LeftOut(StrEnum):
    """Why a game adds nothing to luck."""

    SENT_TWICE = "sent_twice"
    """Another game has these flips, and perhaps more. It adds nothing to the level either."""
    COUNT_ONLY = "count_only"
    """It was sent as a count of attempts, with no flips."""
    UNKNOWN_HISTORY = "unknown_history"
    REPEATED_DEAL = "repeated_deal"
    NOT_SHUFFLED = "not_shuffled"
    SEEN_BY_ANOTHER = "seen_by_another"
    """Another player had peeked at every card that this one guessed."""


def sent_twice(games: Sequence[Evidence]) -> set[int]:
    return {index for same in _by_deal(games) for index in _sent_twice(games, same)}


def left_out(games: Sequence[Evidence]) -> list[LeftOut | None]:
    """For each game that was sent once, the first reason that applies."""
    reasons: dict[int, LeftOut] = {}

    def leave_out(reason: LeftOut, indices: Iterable[int]) -> None:
        for index in indices:
            reasons.setdefault(index, reason)

    deals = _by_deal(games)
    layouts = Counter(games[same[0]].empty_cells for same in deals)
    for same in deals:
        leave_out(LeftOut.UNKNOWN_HISTORY, (n for n in same if _may_be_resumed(games[n], layouts)))
        leave_out(LeftOut.NOT_SHUFFLED, (n for n in same if _barely_reshuffled(games[n])))
        leave_out(LeftOut.REPEATED_DEAL, _replays(games, same))
    leave_out(LeftOut.NOT_SHUFFLED, _dealt_by_a_pattern(games, deals))
    leave_out(LeftOut.SEEN_BY_ANOTHER, (n for n, game in enumerate(games) if _all_peeked(game)))
    return [reasons.get(index) for index in range(len(games))]


def _by_deal(games: Sequence[Evidence]) -> list[list[int]]:
    """The games' indices, with those of one deal together. The first of each shows most cards."""
    deals: list[list[int]] = []
    for index in sorted(range(len(games)), key=lambda n: -len(games[n].deal)):
        same = (each for each in deals if _is_one_deal(games[index].deal, games[each[0]].deal))
        if found := next(same, None):
            found.append(index)
        else:
            deals.append([index])
    return deals


def _is_one_deal(one: dict[int, str], other: dict[int, str]) -> bool:
    if any(other.get(position, key) != key for position, key in one.items()):
        return False
    return one == other or len(one.keys() & other.keys()) >= CARDS_THAT_NAME_A_DEAL


def _sent_twice(games: Sequence[Evidence], same: list[int]) -> Iterable[int]:
    longest_first = sorted(same, key=lambda n: -len(games[n].flips))
    for place, index in enumerate(longest_first):
        flips, attempts = games[index].flips, games[index].attempts
        longer = (
            games[n] for n in longest_first[:place] if games[n].began_at == games[index].began_at
        )
        if flips and any(
            (each.flips[: len(flips)], each.attempts[: len(attempts)]) == (flips, attempts)
            for each in longer
        ):
            yield index


def _all_peeked(game: Evidence) -> bool:
    return bool(game.guesses_left_out) and not game.blind_flips


def _may_be_resumed(game: Evidence, layouts: Counter[frozenset[int]]) -> bool:
    """Empty cells may be where taken cards lay, unless another deal has the same ones."""
    gaps = len(game.empty_cells) >= game.group_size and layouts[game.empty_cells] == 1
    return gaps or not game.history_known


def _barely_reshuffled(game: Evidence) -> bool:
    """Some apps swap only a few cards, and the player still knows the rest."""
    return game.stayed > game.stayed_by_chance + 3 * math.sqrt(game.stayed_by_chance)


def _replays(games: Sequence[Evidence], same: list[int]) -> list[int]:
    """A card is seen for the first time only once. Games come in any order, so the least lucky is
    taken for the first. The parts of one game, each from a snapshot, all count."""
    replays: list[int] = []
    seen: set[object] = set()
    for index in sorted(same, key=lambda n: len(same) > 1 and luck_ratio(games[n].blind_flips)):
        if seen & games[index].first_sights:
            replays.append(index)
        seen |= games[index].first_sights
    return replays


def _dealt_by_a_pattern(games: Sequence[Evidence], deals: list[list[int]]) -> Iterable[int]:
    """A player learns it if partners tend to lie near each other, or always in opposite halves."""
    by_size: defaultdict[int, list[list[int]]] = defaultdict(list)
    for same in deals:
        if (game := games[same[0]]).whole_deal and not game.sides:
            by_size[len(game.deal)].append(same)
    for cards, alike in by_size.items():
        if len(alike) >= DEALS_THAT_SHOW_A_PATTERN:
            distances = Counter(d for same in alike for d in _distances(games[same[0]].deal))
            if not _fit_a_fair_shuffle(distances, cards):
                yield from (index for same in alike for index in same)


def _distances(deal: dict[int, str]) -> Iterable[int]:
    """Between each two cards of a key."""
    places: defaultdict[str, list[int]] = defaultdict(list)
    for place, position in enumerate(sorted(deal)):
        places[deal[position]].append(place)
    for own in places.values():
        if len(own) <= LARGEST_KEY_IN_A_PATTERN:
            yield from (b - a for a, b in combinations(own, 2))


def _fit_a_fair_shuffle(distances: Counter[int], cards: int) -> bool:
    """A G-test, which fair deals fail about once in a thousand times.

    G is about chi-squared, with a degree of freedom for each card. The limit is that mean, a fifth
    more since few deals leave most counts small, and four standard deviations.
    """
    each = distances.total() / math.comb(cards, 2)
    g = 2 * sum(n * math.log(n / (each * (cards - d))) for d, n in distances.items())
    return g <= 1.2 * cards + 4 * math.sqrt(2 * cards)
