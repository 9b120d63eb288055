from disciplines.models.downtime import Allowance, Comment, DowntimeAction, Help, Period
from disciplines.models.learning import Draft, Drink, Request, Review
from disciplines.models.starting import GapRequest, ReadyMade, WalkInCode
