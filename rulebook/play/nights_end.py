"""What the end of a night heals, lifts and sends home, unless a storyteller says otherwise."""

from typing import Literal

from rulebook.character import trackers
from rulebook.character.sheet import Sheet
from rulebook.play.moves import Counters, Move
from rulebook.play.pools import SURGE
from rulebook.rulesets.rules import Rules

# The Conditions of a moment or a fight.
FLEETING = (
    "asleep",
    "blinded",
    "distracted",
    "frenzy",
    "frightened",
    "grappled",
    "helpless",
    "impaired",
    "injured",
    "prone",
    "staggered",
    "weakened",
)
Fate = Literal["goes", "goes-unless-kept", "stays-unless-dropped"]


def full_rest(rules: Rules, sheet: Sheet, heals: bool) -> Move:
    """All but Stains go back to rest, and so do her wounds if she `heals`."""
    kept = ["stains"] if heals else ["stains", *rules.ruleset.damage_kinds]
    resting = trackers.counters(rules, sheet, {})
    return Move(levels={x: n for x, n in resting.items() if x not in kept})


def rest(rules: Rules, sheet: Sheet, stored: Counters, heals: bool) -> Move:
    """Of a full rest, only what changes."""
    now = trackers.counters(rules, sheet, stored)
    levels = full_rest(rules, sheet, heals).levels
    return Move(levels={x: n for x, n in levels.items() if now[x] != n})


def fate_of_condition(slug: str) -> Fate:
    if slug == SURGE:
        return "goes"
    return "goes-unless-kept" if slug in FLEETING else "stays-unless-dropped"


def condition_ends(slug: str, kept: bool, dropped: bool) -> bool:
    """`kept` and `dropped` are what a storyteller has asked for."""
    fate = fate_of_condition(slug)
    if fate == "goes-unless-kept":
        return not kept
    if fate == "stays-unless-dropped":
        return dropped
    return True


def visitor_leaves(is_expected_again: bool, kept: bool, dropped: bool) -> bool:
    return dropped or not (is_expected_again or kept)
