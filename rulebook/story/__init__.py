"""The court and the story."""
