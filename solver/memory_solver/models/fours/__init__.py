"""Four of a kind: up to 13 keys, each with two or four cards left, as in the standard deck.

A position is the number of unremembered keys with four cards and with two, and the memory's slots,
oldest first. A slot is written known/left. Pairs in 2/2, 3/4 and 4/4 are taken at once, which
leaves 1/4, 2/4 and 1/2.
"""
