"""Making a character, and spending XP."""
