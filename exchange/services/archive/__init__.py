"""A whole chronicle as one JSON file, and back."""
