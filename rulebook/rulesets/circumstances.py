"""The circumstances that Seneschal knows by itself, which a modifier or an outcome may depend on.

They come in groups. Of each group that `when` names, one must hold: `by-brawl`, `by-melee` and
`on-mortal` is an attack with Brawl or Melee, on a mortal. None of `unless` may hold.
"""

from collections.abc import Iterable, Set
from functools import lru_cache

from rulebook.core.words import gettext_noop

ATTRIBUTES = frozenset(
    {"strength", "dexterity", "stamina"}
    | {"charisma", "presence", "manipulation", "composure"}
    | {"intelligence", "wits", "resolve"}
)
# What she is doing. An attack is also `by-SKILL`, and a defence `against-SKILL`.
DOINGS = {
    "starts": gettext_noop("when she starts a challenge"),
    "attack": gettext_noop("when she attacks"),
    "defence": gettext_noop("when she is attacked"),
    "resists": gettext_noop("when she resists a power or a challenge"),
    "power": gettext_noop("when she aims a power at somebody"),
    "any-power": gettext_noop("when she uses a power"),
    "frenzy": gettext_noop("when she resists frenzy"),
    "breaking-point": gettext_noop("at a breaking point"),
    "surge": gettext_noop("for a Blood Surge"),
    "mend": gettext_noop("when she mends"),
    "feed": gettext_noop("when she feeds"),
    "animal-blood": gettext_noop("when she feeds on an animal"),
}
# Whom it is against. Each creature is `on-CREATURE` too.
TARGETS = {
    "on-mortal": gettext_noop("against somebody who counts as mortal"),
    "on-supernatural": gettext_noop("against somebody who does not count as mortal"),
    "on-living": gettext_noop("against the living"),
    "on-frenzied": gettext_noop("against somebody in frenzy"),
    "on-low-potency": gettext_noop("against Blood Potency 0 or 1"),
}
RESULTS = {
    "won": gettext_noop("on a success"),
    "critical": gettext_noop("on a critical or exceptional success"),
    "lost": gettext_noop("on a failure"),
    "dramatic": gettext_noop("on a dramatic failure"),
    "heavy": gettext_noop("on a hit for 5 damage or more"),
    "stunning": gettext_noop("on a hit that reaches their Size, with its weapon counted twice"),
    "paid": gettext_noop("if Vitae is spent on it"),
}
STATES = {"in-frenzy": gettext_noop("in frenzy"), "transformed": gettext_noop("in a changed form")}
WORDS = DOINGS | TARGETS | RESULTS | STATES


@lru_cache(maxsize=512)
def group_of(circumstance: str) -> str:
    if circumstance in ATTRIBUTES:
        return "attribute"
    if circumstance in RESULTS:
        return "result"
    if circumstance in STATES:
        return "state"
    if circumstance.startswith("on-"):
        return "target"
    if circumstance in DOINGS or circumstance.startswith(("by-", "against-")):
        return "doing"
    return "skill"  # or a Discipline in her pool


def hold(when: Iterable[str], unless: Iterable[str], facts: Set[str]) -> bool:
    named = {group_of(x) for x in when}
    met = {group_of(x) for x in when if x in facts}
    return named == met and facts.isdisjoint(unless)
