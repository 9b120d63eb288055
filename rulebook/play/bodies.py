"""Mortal, changed and absent bodies."""

from collections.abc import Iterable, Iterator

from rulebook.character.sheet import Sheet, is_thin_blooded
from rulebook.core.refusals import Refusal, refuse
from rulebook.core.words import _
from rulebook.rulesets.rules import Rules

REACH_MILES = 75
DEAD = "dead"
CANNOT_ACT = ("asleep", "unconscious", "torpor")
ENDS_A_FORM = (*CANNOT_ACT, "helpless", DEAD)


def can_act(in_play: bool, conditions: Iterable[str]) -> bool:
    return in_play and not any(slug in CANNOT_ACT for slug in conditions)


def check_able(name: str, conditions: Iterable[str]) -> Iterator[Refusal]:
    if not can_act(True, conditions):
        yield refuse("cannot-act", _("%(name)s cannot act. Lift that Condition first."), name=name)


def counts_as_mortal(rules: Rules, sheet: Sheet) -> bool:
    if sheet.creature == "vampire" and is_thin_blooded(rules, sheet):
        return not sheet.has_merit("vampiric-resiliency", "vampiric-resilience")
    return rules.creatures[sheet.creature].mortal


def is_living(sheet: Sheet) -> bool:
    return sheet.creature not in ("vampire", "ghost", "spirit")


def weapon_refusal(name: str) -> Refusal:
    message = _("%(name)s is transformed and can use no weapon. End the form first.")
    return refuse("transformed", message, name=name)


def absence_refusal(rules: Rules, user: str) -> Refusal:
    message = _("As far as %(user)s can tell, that target is not there. Choose another.")
    code = "no-line-of-sight" if rules.ruleset.needs_line_of_sight else "not-present"
    return refuse(code, message, user=user)


def journey_refusals(
    rules: Rules, leaves_body: bool, miles: float | None, body_location: str
) -> Iterator[Refusal]:
    reach = min(REACH_MILES, rules.house.boundary_miles or REACH_MILES)
    if miles and miles > reach:
        message = _("That is too far. Keep within %(reach)g miles of the body.")
        yield refuse("out-of-range", message, reach=reach)
    if leaves_body and not body_location.strip():
        yield refuse("body-location-needed", _("Say where the body lies."))
