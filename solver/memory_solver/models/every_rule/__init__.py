"""Every rule, with perfect recall and over every legal flip.

Everyone knows the same cards, and keys are interchangeable. So a position is how many keys there
are of each kind, where a kind is a key's known and new cards. `transitions.py` has the rules.
"""
