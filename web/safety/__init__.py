"""Conduct, a member's limits, and confidential reports."""
