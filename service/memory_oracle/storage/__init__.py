"""Where solved things are kept: Redis, or a folder."""
