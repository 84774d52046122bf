"""The solver as a library, with no server: python examples/library.py"""

import random

from memory_solver import GameState, Matchup, OraclePlayer, Player, best_move, simulate

best = best_move(n=26, k=5, capacity=7)
print(f"With 26 pairs and 5 known cards: {best.move.label}, worth {best.value:.4f} pairs")

# A bot with a memory of 7 against one with a memory of 2.
state = GameState(random.sample(list("abcdefghij") * 2, 20))
bots = [OraclePlayer(capacity=7), OraclePlayer(capacity=2)]
while not state.finished:
    attempt = state.push(bots[state.player].choose(state))
    if attempt and attempt.matched:
        print(f"Bot {attempt.player} takes the pair at {attempt.positions}")
print(f"Scores: {state.scores}, winners: {state.winners}")

tally = simulate(Matchup(10, (Player(capacity=7), Player(capacity=2))), games=10_000)
print(f"Over many games, the stronger bot wins {tally.first_wins / tally.games:.0%}")
