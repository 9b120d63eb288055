"""How long a power lasts, when it ends, and what that is worth in a clash."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from rulebook.catalogue import Power
from rulebook.combat import Count
from rulebook.dawn import Sky
from rulebook.dice import EXCEPTIONAL
from rulebook.rules import Rules
from rulebook.sheet import Sheet

OPEN_ENDED = "until-ended"
DAY = timedelta(days=1)
UNITS = {
    "turns": timedelta(seconds=3),
    "minutes": timedelta(minutes=1),
    "hours": timedelta(hours=1),
    "days": DAY,
    "night": DAY,
    "nights": DAY,
    "week": 7 * DAY,
    "weeks": 7 * DAY,
    "month": 30 * DAY,
    "year": 365 * DAY,
}
CLASH_STEPS = ("night", "week", "month", "year")  # each one reached adds a die
ENDINGS = ("clock", "dawn", "scene", "count", "choice", "never")


def settle(duration: str, sheet: Sheet, successes: int | None = None) -> str:
    """Puts in the number that play decides. Without it, the power runs until it is ended."""
    unit, _colon, measure = duration.partition(":")
    if not measure or measure.isdecimal():
        return duration
    known = {"bp": sheet.potency, "successes": successes}
    known["1-2"] = 2 if (successes or 0) >= EXCEPTIONAL else 1
    number = known.get(measure)
    return OPEN_ENDED if number is None else f"{unit}:{max(number, 1)}"


def of(rules: Rules, power: Power) -> str:
    if power.duration:
        return power.duration
    if "transformative" in power.marks:
        return "night"
    costs_an_action = power.action not in (None, "none")
    return "hours:1" if costs_an_action and not rules.ruleset.rolls_dice else OPEN_ENDED


def _measure(duration: str) -> tuple[str, int]:
    unit, _colon, number = duration.partition(":")
    return unit, int(number or 1)


def clash_dice(duration: str) -> int:
    """By the intended length of a settled duration, rounded down."""
    unit, number = _measure(duration)
    if unit == "permanent":
        return len(CLASH_STEPS)
    length = number * UNITS.get(unit, timedelta())
    return sum(length >= UNITS[step] for step in CLASH_STEPS)


def lingers(duration: str) -> bool:
    """Whether there is an effect to keep track of."""
    return duration not in ("instant", "passive")


@dataclass(frozen=True)
class Ending:
    on: str
    at: datetime | None = None
    count: Count | None = None


def ending(duration: str, start: datetime, sky: Sky, now: Count | None = None) -> Ending:
    """`now` is the initiative count, in a combat."""
    unit, number = _measure(duration)
    if unit == "turns" and now:
        return Ending("count", count=Count(now.turn + number, now.count))
    if unit in ("night", "nights", "session"):
        return Ending("dawn", sky.dawn_after(start, number))
    if unit in UNITS:  # in UTC, so that a change of the clocks stretches nothing
        return Ending("clock", start.astimezone(UTC) + number * UNITS[unit])
    return Ending({"scene": "scene", "permanent": "never"}.get(unit, "choice"))


def ends_by_dawn(ends_on: str, transformative: bool, in_scene: bool) -> bool:
    """Whatever its duration: a form, and a scene's power that has no scene to end with."""
    return transformative or (ends_on == "scene" and not in_scene)


def called_dawn_ends(duration: str, ends_on: str, transformative: bool, in_scene: bool) -> bool:
    """A storyteller may call dawn early. Powers of several nights keep to the calendar."""
    one_night = ends_on == "dawn" and _measure(duration)[1] == 1
    return one_night or ends_by_dawn(ends_on, transformative, in_scene)


def no_later_than(dawn: datetime, end: Ending) -> Ending:
    if end.at and end.at < dawn:
        return end
    return replace(end, at=dawn) if end.on in ("scene", "count") else Ending("dawn", dawn)
