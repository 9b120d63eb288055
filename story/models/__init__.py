from story.models.boons import Boon, BoonEvent, StatusRuling
from story.models.events import CalendarFeed, DoorNote, Fee, Report, Rsvp
from story.models.groups import Group, Membership
from story.models.notices import Delivery, Notice
from story.models.phones import Phone, PhoneRecord
from story.models.plots import Plot, PlotNote
from story.models.search import SearchEntry, SearchText
