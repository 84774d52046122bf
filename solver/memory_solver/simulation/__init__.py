"""Plays many games card by card, under any rules and between any players."""
