"""From a real board to the card to turn."""
