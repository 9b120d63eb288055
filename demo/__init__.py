"""Sample chronicles, played out through the real services."""
