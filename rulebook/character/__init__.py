"""A sheet and its trackers."""
