"""How long a power lasts, when it ends, and what that is worth in a clash."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from rulebook.character.sheet import Sheet
from rulebook.core.dice import EXCEPTIONAL
from rulebook.play.bodies import ENDS_A_FORM
from rulebook.play.combat import HIGHEST, Count
from rulebook.play.dawn import DawnTimes
from rulebook.rulesets.catalogue import Power
from rulebook.rulesets.rules import Rules

OPEN_ENDED = "until-ended"
# How many counts after the target's own each one ends.
BY_TARGETS_TURN = {"target-turn": 0, "target-turn-end": 1}
DAY = timedelta(days=1)
UNITS = {
    "turns": timedelta(seconds=3),
    "turn": timedelta(seconds=3),
    "target-turn": timedelta(seconds=3),
    "target-turn-end": timedelta(seconds=3),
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
    """Turns `weeks:bp` into `weeks:4`. If the number is unknown, it lasts until it is ended."""
    unit, _colon, measure = duration.partition(":")
    if not measure or measure.isdecimal():
        return duration
    known = {"bp": sheet.potency, "successes": successes}
    known["subterfuge"] = sheet.rating("skill:subterfuge")
    known["1-2"] = 2 if (successes or 0) >= EXCEPTIONAL else 1
    number = known.get(measure)
    return OPEN_ENDED if number is None else f"{unit}:{max(number, 1)}"


def of(rules: Rules, power: Power) -> str:
    if power.duration:
        return power.duration
    if "transformative" in power.marks:
        return "night"
    return OPEN_ENDED if power.action in (None, "none") else rules.ruleset.default_duration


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
    """Whether the power leaves an effect to keep track of."""
    return duration not in ("instant", "passive")


@dataclass(frozen=True)
class Ending:
    on: str
    at: datetime | None = None
    count: Count | None = None


def ending(
    duration: str,
    start: datetime,
    dawn_times: DawnTimes,
    now: Count | None = None,
    transformative: bool = False,
    in_scene: bool = True,
    targets_count: int | None = None,
) -> Ending:
    """When it is due to end, if nothing ends it sooner. `now` is the count, in a combat."""
    end = _by_duration(duration, start, dawn_times, now)
    dawn = dawn_times.dawn_after(start)
    if duration in BY_TARGETS_TURN and now and targets_count is not None:
        turn = now.turn + 1 if targets_count >= now.count else now.turn
        end = Ending("count", count=Count(turn, targets_count - BY_TARGETS_TURN[duration]))
    if not _ends_by_dawn(end.on, transformative, in_scene) or (end.at and end.at < dawn):
        return end
    return replace(end, at=dawn) if end.on in ("scene", "count") else Ending("dawn", dawn)


def _by_duration(
    duration: str, start: datetime, dawn_times: DawnTimes, now: Count | None
) -> Ending:
    unit, number = _measure(duration)
    if unit == "turn" and now:  # the rest of this one
        return Ending("count", count=Count(now.turn + 1, HIGHEST))
    if unit in ("turns", *BY_TARGETS_TURN) and now:
        return Ending("count", count=Count(now.turn + number, now.count))
    if unit in ("night", "nights", "session"):
        return Ending("dawn", dawn_times.dawn_after(start, number))
    if unit in UNITS:  # in UTC, so that a change of the clocks stretches nothing
        return Ending("clock", start.astimezone(UTC) + number * UNITS[unit])
    return Ending({"scene": "scene", "permanent": "never"}.get(unit, "choice"))


def _ends_by_dawn(ends_on: str, transformative: bool, in_scene: bool) -> bool:
    """Whatever its duration: a form, and a scene's power that has no scene to end with."""
    return transformative or (ends_on == "scene" and not in_scene)


@dataclass(frozen=True)
class Lifetime:
    """The facts of an effect that decide what ends it."""

    duration: str
    ends_on: str
    transformative: bool = False
    in_scene: bool = True
    last_count: Count | None = None


@dataclass(frozen=True)
class Events:
    """What has happened in an effect's own scene and combat, and to its target."""

    dawn_called: bool = False
    scene_ended: bool = False
    combat_ended: bool = False
    count: Count | None = None
    conditions: Collection[str] = ()


def end_reason(effect: Lifetime, events: Events) -> str | None:
    """Which of the events ends the effect, if any does."""
    # A storyteller may call dawn early. Powers of several nights keep to the calendar.
    one_night = effect.ends_on == "dawn" and _measure(effect.duration)[1] == 1
    tonight = one_night or _ends_by_dawn(effect.ends_on, effect.transformative, effect.in_scene)
    last = effect.last_count
    ends = {
        "count": last and events.count and events.count.has_reached(last),
        "combat": last and events.combat_ended,
        "scene": effect.ends_on == "scene" and events.scene_ended,
        "condition": effect.transformative and {*events.conditions} & {*ENDS_A_FORM},
        "dawn": tonight and events.dawn_called,
    }
    return next((how for how, holds in ends.items() if holds), None)
