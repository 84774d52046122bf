"""The best reply to opponents whose memory and strategy are described.

The player remembers at least as much as they do, and sees the same flips. So their keys are always
the newest of the player's, nothing about them is hidden, and the game is a Markov decision process.
"""
