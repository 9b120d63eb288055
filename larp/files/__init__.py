"""A game in and out of files: import, export, backup and print."""
