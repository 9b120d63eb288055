from disciplines.models.downtime import Allowance, DowntimeAction, Period
from disciplines.models.learning import Draft, Drink, Request, Review
