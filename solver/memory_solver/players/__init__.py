"""Players: each watches a game, remembers some of it, and chooses a flip."""
