from characters.models.character import Character, Ownership, Status
from characters.models.claims import Claim, Promise, RosterAddress
from characters.models.journal import Attendance, Entry, Hold, Kind
from characters.models.memory import Memory
from characters.models.news import News
from characters.models.portrait import Portrait
