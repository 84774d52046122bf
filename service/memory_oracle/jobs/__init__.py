"""Work that is too slow for a request: what it is, where it waits, and who does it."""
