"""Plays the pair deck card by card, between any two players."""
