"""A game in and out of files: import, export and backup."""
