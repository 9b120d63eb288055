"""Sheets, their journal, and XP."""
