"""A small referee, written from the rules. It knows the deal, and shares no code with ours."""

from collections import defaultdict


class Referee:
    """`keys` has a key for each cell, None for an empty one. Actions are as in a request."""

    def __init__(
        self, keys, players, extra_turn, group_size, turn_all, sides, duds, together=False
    ):
        self.keys, self.players, self.extra_turn = keys, players, extra_turn
        self.group_size, self.turn_all, self.sides, self.duds = group_size, turn_all, sides, duds
        self.on, self.scores, self.gone = 0, [0] * players, set()
        self.up, self.taken, self.shown, self.attempts = [], set(), set(), []
        self.peeked = defaultdict(set)
        self.together, self.ended = together, False

    @property
    def finished(self):
        return self.ended or all(
            k is None or k in self.duds or p in self.taken for p, k in enumerate(self.keys)
        )

    @property
    def winners(self):
        scores = {p: score for p, score in enumerate(self.scores) if p not in self.gone}
        if self.ended and self.players == 1:
            return []
        return [p for p in scores if self.finished and scores[p] == max(scores.values())]

    def objection(self, action):
        event, player, position = (action.get(name) for name in ("event", "player", "position"))
        if self.finished:
            return "game_over"
        if event in ("shuffle", "end"):
            return None
        if event == "show" and player is not None:
            if player in self.gone or player >= self.players:
                return "wrong_player"
            player = None
        if event == "leave":
            here = set(range(self.players)) - self.gone
            return None if player in here and len(here) > 1 else "wrong_player"
        if player not in (None, self.on):
            return "wrong_player"
        if event == "skip" or (event == "show" and position is None):
            return None
        if position not in range(len(self.keys)):
            return "out_of_range"
        if self.keys[position] is None:
            return "blank_position"
        if position in self.taken:
            return "already_taken"
        if event is None and position in self.up:
            return "same_card"
        if (
            event is None
            and self.up
            and self.sides
            and self.sides[position] == self.sides[self.up[0]]
        ):
            return "same_side"
        return None

    def legal_flips(self):
        return [p for p in range(len(self.keys)) if not self.objection({"position": p})]

    def face_down(self):
        """The legal flips of a game that is not over, found quickly."""
        lying = (p for p, key in enumerate(self.keys) if key is not None and p not in self.taken)
        barred = self.sides[self.up[0]] if self.sides and self.up else None
        return [
            p for p in lying if p not in self.up and (barred is None or self.sides[p] != barred)
        ]

    def apply(self, action):
        event = action.get("event")
        if event == "end":
            self.shown.update(self.up)
            self.ended, self.up = True, []
        if event == "leave":
            self.gone.add(action["player"])
        if event == "skip" or self.on in self.gone:
            self._next_player()
        lying = {p for p, key in enumerate(self.keys) if key is not None} - self.taken
        if event == "shuffle":
            self.keys = [self.keys[p] for p in action["order"]]
            self.up, self.shown, self.peeked = [], set(self.taken), defaultdict(set)
        if event == "show" or not (event or self.together):
            in_private = event and action.get("player") is not None and self.players > 1
            eyes = self.peeked[action["player"]] if in_private else self.shown
            eyes.update([action["position"]] if "position" in action else lying)
        if event is None:
            self._flip(action["position"])

    def _flip(self, position):
        self.up.append(position)
        keys = {self.keys[p] for p in self.up}
        alike = len(keys) == 1 and not keys & set(self.duds)
        broken_off = len(self.up) > 1 and not alike and not (self.turn_all or self.together)
        if len(self.up) < self.group_size and not broken_off:
            return
        self.shown.update(self.up)
        self.attempts.append((self.on, tuple(self.up), alike))
        if alike:
            self.taken.update(self.up)
            self.scores[self.on] += 1
            self.up = []
        if not (alike and self.extra_turn):
            self._next_player()

    def _next_player(self):
        self.shown.update(self.up)
        later = [(self.on + step) % self.players for step in range(1, self.players + 1)]
        self.on, self.up = next(p for p in later if p not in self.gone), []
