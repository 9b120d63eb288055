"""Sheets, cards, badges and lists as PDF, for a venue with no signal."""
