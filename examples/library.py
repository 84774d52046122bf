"""The solver as a library, with no server: python examples/library.py"""

import random

from memory_solver import Game, Matchup, Player, advise, best_move, review, simulate, validate

best = best_move(n=26, k=5, capacity=7)
print(f"With 26 pairs and 5 known cards: {best.move.label}, worth {best.value:.4f} pairs")

# A bot with a memory of 7 against one with a memory of 2.
board = random.sample(list("abcdefghij") * 2, 20)
flips: list[int] = []
while not (verdict := validate(game := Game(board=board, flips=flips))).finished:
    flips.append(advise(game, capacity=(7, 2)[verdict.state.player]).position)
print(f"Scores: {verdict.state.scores}, winners: {verdict.winners}")

for total in review(game, capacity=7).totals:
    print(f"Bot {total.player} gave away {total.cost:.2f} pairs")

tally = simulate(Matchup(10, (Player(capacity=7), Player(capacity=2))), games=10_000)
print(f"Over many games, the stronger bot wins {tally.first_wins / tally.games:.0%}")
