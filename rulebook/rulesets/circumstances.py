"""The circumstances that Seneschal knows by itself, which a modifier or an outcome may depend on.

They come in groups. Of each group that `when` names, one must hold: `by-brawl`, `by-melee` and
`on-mortal` is an attack with Brawl or Melee, on a mortal. None of `unless` may hold.
"""

from collections.abc import Iterable, Set
from functools import lru_cache

from rulebook.core.words import _

ATTRIBUTES = frozenset(
    {"strength", "dexterity", "stamina"}
    | {"charisma", "presence", "manipulation", "composure"}
    | {"intelligence", "wits", "resolve"}
)


def doings() -> dict[str, str]:
    """What she is doing. An attack is also `by-SKILL`, and a defence `against-SKILL`."""
    return {
        "starts": _("when she starts a challenge"),
        "attack": _("when she attacks"),
        "defence": _("when she is attacked"),
        "resists": _("when she resists a power or a challenge"),
        "power": _("when she aims a power at somebody"),
        "any-power": _("when she uses a power"),
        "frenzy": _("when she resists frenzy"),
        "breaking-point": _("at a breaking point"),
        "surge": _("for a Blood Surge"),
        "mend": _("when she mends"),
        "feed": _("when she feeds"),
        "animal-blood": _("when she feeds on an animal"),
    }


def targets() -> dict[str, str]:
    """Whom it is against. Each creature is `on-CREATURE` too."""
    return {
        "on-mortal": _("against somebody who counts as mortal"),
        "on-supernatural": _("against somebody who does not count as mortal"),
        "on-living": _("against the living"),
        "on-frenzied": _("against somebody in frenzy"),
        "on-low-potency": _("against Blood Potency 0 or 1"),
    }


def results() -> dict[str, str]:
    return {
        "won": _("on a success"),
        "critical": _("on a critical or exceptional success"),
        "lost": _("on a failure"),
        "dramatic": _("on a dramatic failure"),
        "heavy": _("on a hit for 5 damage or more"),
        "stunning": _("on a hit that reaches their Size, with its weapon counted twice"),
        "paid": _("if Vitae is spent on it"),
    }


def states() -> dict[str, str]:
    return {"in-frenzy": _("in frenzy"), "transformed": _("in a changed form")}


@lru_cache(maxsize=512)
def group_of(circumstance: str) -> str:
    if circumstance in ATTRIBUTES:
        return "attribute"
    if circumstance in results():
        return "result"
    if circumstance in states():
        return "state"
    if circumstance.startswith("on-"):
        return "target"
    if circumstance in doings() or circumstance.startswith(("by-", "against-")):
        return "doing"
    return "skill"  # or a Discipline in her pool


def hold(when: Iterable[str], unless: Iterable[str], facts: Set[str]) -> bool:
    named = {group_of(x) for x in when}
    met = {group_of(x) for x in when if x in facts}
    return named == met and facts.isdisjoint(unless)
