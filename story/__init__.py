"""The court and the story: groups, boons, status, events, notices, plots and search."""
