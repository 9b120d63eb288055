from story.models.boons import Boon, BoonEvent, StatusRuling
from story.models.events import DoorNote, Report, Rsvp
from story.models.groups import Group, Membership
