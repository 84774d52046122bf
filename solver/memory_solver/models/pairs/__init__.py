"""Plain pairs: every card has exactly one partner.

A position is (n, k): n pairs on the table, and k single cards in a memory of capacity M.
"""
