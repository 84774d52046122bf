"""The rules of the game. `state.py` is the place to start reading."""
