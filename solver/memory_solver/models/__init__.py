"""Solved models. `spec.py` says what one offers, and each has a folder."""
