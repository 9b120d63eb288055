"""A game and its people."""
