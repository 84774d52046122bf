"""The questions that the library answers, and the sentences in its answers."""
