"""Solved models. `model.py` says what one offers, and each has a folder."""
