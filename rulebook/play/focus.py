"""Gaze and Focus: whose attention is on whom, and which powers need it."""

from collections.abc import Hashable

from rulebook.play.natures import natures_of
from rulebook.rulesets.catalogue import Power
from rulebook.rulesets.rules import Rules

FREELY_GIVEN = ("gaze", "conversation")
KINDS = (*FREELY_GIVEN, "attack", "compelled")


def directions(kind: str, who: Hashable, on: Hashable) -> set[tuple[Hashable, Hashable]]:
    """Whose attention this puts on whom. Only a conversation runs both ways."""
    return {(who, on), (on, who)} if kind == "conversation" else {(who, on)}


def needs_focus(power: Power) -> bool:
    return "gaze" in power.marks


def is_attack(rules: Rules, power: Power) -> bool:
    """Any power aimed at somebody is one, unless it is physical and harmless."""
    physical = all(
        (power.type or rules.disciplines[x].type) == "physical" for x in power.disciplines
    )
    return not physical or bool(power.opposition) or "harmful" in natures_of(rules, power)
