"""Simulations: their batches on the job queue, and their stored records."""
