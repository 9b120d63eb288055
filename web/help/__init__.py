"""The manual in docs/, and the link to it from every page."""
