"""The evidence in a person's games: of how well they remember, and of how lucky they were."""
