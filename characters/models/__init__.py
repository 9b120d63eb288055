from characters.models.character import Character, Claim, Ownership, Status
from characters.models.journal import Attendance, Entry, Hold, Kind
from characters.models.memory import Memory
from characters.models.portrait import Portrait
