"""The solver as a library, with no server: python examples/library.py"""

import random

from memory_solver import GameState, Matchup, Player, best_move, player_at_level, simulate

best = best_move(n=26, k=5, capacity=7)
print(f"With 26 pairs and 5 known cards: {best.move.label}, worth {best.value:.4f} pairs")

# A level 7 bot against a level 4 bot.
state = GameState(random.sample(list("abcdefghij") * 2, 20))
bots = [player_at_level(7), player_at_level(4)]
while not state.finished:
    attempt = state.push(bots[state.player].choose(state))
    if attempt and attempt.matched:
        print(f"Bot {attempt.player} takes the pair at {attempt.positions}")
print(f"Scores: {state.scores}, winners: {state.winners}")

tally = simulate(Matchup(10, (Player(level=7), Player(level=4))), games=10_000)
print(f"Over many games, the stronger bot wins {tally.first_wins / tally.games:.0%}")
