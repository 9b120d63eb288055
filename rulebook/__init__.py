"""The game in plain Python. No Django, no clock, no hidden randomness."""
