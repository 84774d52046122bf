"""Seeded games under random mixes of rules and events."""

import random
from dataclasses import replace

from memory_solver import End, Flip, Game, Leave, Match, Show, Shuffle, Skip
from tests.support.referee import Referee


class Mix:
    """A game, and the small referee that follows it."""

    def __init__(self, seed, *, with_board=None):
        self.rng = rng = random.Random(seed)
        size, playing_cards = rng.choice([2, 2, 2, 3, 4]), rng.random() < 0.3
        with_board = rng.random() < 0.5 if with_board is None else with_board
        jokers = playing_cards and size == 2 and rng.random() < 0.5
        if playing_cards and size != 3:
            groups = [[(rank + suit, rank) for suit in "SHDC"] for rank in "9Q"]
            groups += [[("X1", "joker"), ("red_joker.png", "joker")]] * jokers
        else:
            playing_cards, copies = False, [1, 1, 2] if with_board and size < 4 else [1]
            keys = "abcde"[: rng.randint(1, {2: 5, 3: 3, 4: 2}[size])]
            groups = [[(key, key)] * size * rng.choice(copies) for key in keys]
        duds = rng.choice([[], [], ["bomb"], ["bomb", "bomb"], ["bomb", "mud"]])
        cells = [(*card, index % 2) for group in groups for index, card in enumerate(group)]
        cells += [(dud, dud, rng.randrange(2)) for dud in duds]
        cells += [(None, None, None)] * (with_board and rng.random() < 0.3)
        self.faces, keys, sides = map(list, zip(*rng.sample(cells, len(cells)), strict=True))
        rules = {
            "players": rng.randint(1, 4),
            "extra_turn": rng.random() < 0.7,
            "group_size": size,
            "turn_all": rng.random() < 0.5,
            "sides": sides if size == 2 and rng.random() < 0.4 else None,
            "duds": duds,
        }
        deal = {"board": self.faces} if with_board else {"size": len(cells)}
        self.more = random.Random(f"more/{seed}")
        if self.more.random() < 0.25:
            rules |= {"together": True, "turn_all": None}
        if not with_board and self.more.random() < 0.5:
            deal = {"deck": self.more.sample(self.faces, len(cells))}
        match = Match.RANK if playing_cards else None
        self.game = Game(match=match, jokers=jokers, **deal, **rules)
        if (people := random.Random(f"levels/{seed}")).random() < 0.5:
            levels = people.choices([None, 0, 3.5, 6, 9, 10], k=rules["players"])
            self.game = replace(self.game, levels=levels)
        self.referee = Referee(keys, **rules)

    def any_action(self, mistakes=0.0, *, may_end=False):
        """Mostly flips, and often good ones, so that games get far."""
        rng, referee = self.rng, self.referee
        while True:
            action = {"position": rng.randrange(-1, len(self.faces) + 1)}
            first = referee.keys[referee.up[0]] if referee.up else None
            partners = [p for p in referee.legal_flips() if referee.keys[p] == first]
            if partners and rng.random() < 0.5:
                action["position"] = rng.choice(partners)
            if rng.random() < 0.25:
                action = rng.choice(
                    [{"event": "skip"}, {"event": "leave"}, action | {"event": "show"}]
                )
            if may_end and self.more.random() < 0.01:
                return {"event": "end"}
            if action.get("event") == "leave" or rng.random() < 0.2:
                action["player"] = rng.randrange(referee.players + 1)
            if action.get("event") == "show":
                action.pop("player", None)
            if referee.finished or not referee.objection(action) or rng.random() < mistakes:
                return action

    def any_action_or_new_event(self):
        """Also previews, private peeks and shuffles, which are always legal."""
        rng, referee = self.rng, self.referee
        lying = [p for p, face in enumerate(self.faces) if face and p not in referee.taken]
        player = rng.choice(sorted(set(range(referee.players)) - referee.gone))
        order, sides = list(range(len(self.faces))), referee.sides
        for side in (0, 1):
            places = [p for p in lying if (sides[p] if sides else 0) == side]
            for place, other in zip(places, rng.sample(places, len(places)), strict=True):
                order[place] = other
        events = [{"event": "show", "position": rng.choice(lying), "player": player}] * 4
        events += [{"event": "shuffle", "order": order}] * 2
        events += [{"event": "show"}, {"event": "show", "player": player}] * bool(self.game.board)
        return rng.choice(events) if rng.random() < 0.3 else self.any_action(may_end=True)

    def play(self, action):
        """Adds it to the game. Returns the small referee's objection, if it has one."""
        position, player = action.get("position"), action.get("player")
        face = None if position is None else self.faces[position % len(self.faces)]
        if "order" in action:
            self.faces = [
                None if p in self.referee.taken else self.faces[p] for p in action["order"]
            ]
        written = {
            "shuffle": Shuffle(self.game.board and self.faces),
            None: Flip(position, face, player),
            "show": Show(position, face, player),
            "end": End(),
            "skip": Skip(player),
            "leave": Leave(player),
        }[action.get("event")]
        self.game = replace(self.game, flips=[*self.game.flips, written])
        objection = self.referee.objection(action)
        if objection is None:
            self.referee.apply(action)
        return objection

    def open(self, most=12):
        """Makes a few legal flips and events."""
        for _ in range(self.rng.randint(0, most)):
            if not self.referee.finished:
                self.play(self.any_action())
        return self


def mixes(count):
    """Seeds, each with a game that has got some way."""
    for seed in range(count):
        mix = Mix(seed, with_board=True)
        for _ in range(mix.rng.randrange(16)):
            if not mix.referee.finished:
                mix.play(mix.any_action_or_new_event())
        yield seed, mix
