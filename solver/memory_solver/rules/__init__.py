"""The rules of the game: cards, the deck, and the referee."""
