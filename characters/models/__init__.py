from characters.models.character import Character, Claim, Status
from characters.models.journal import Attendance, Entry, Hold, Kind

__all__ = ["Attendance", "Character", "Claim", "Entry", "Hold", "Kind", "Status"]
