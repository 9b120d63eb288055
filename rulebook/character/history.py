"""A sheet as its journal tells it."""

from collections.abc import Iterable, Mapping

from rulebook.character.grants import name_as_granted
from rulebook.character.sheet import (
    BLANK,
    IDENTITY,
    UNRATED,
    Changes,
    Sheet,
    identity_name,
    kind_of,
    trait_name,
)
from rulebook.rulesets.rules import Rules

# The kinds of journal entry.
OPENING = "opening"
AWARD = "award"
PURCHASE = "purchase"
SPEND = "spend"  # in older books, on something that the opening sheet includes
EDIT = "edit"
PLAY = "play"  # Humanity that is lost at a game
REWRITE = "rewrite"  # a new opening sheet, which refunds all that was spent


def replay(changes: Iterable[Changes]) -> Sheet:
    sheet = BLANK
    for change in changes:
        sheet = sheet.after(change)
    return sheet


def name_on(rules: Rules, sheet: Sheet, names: Mapping[str, str], trait: str) -> str:
    """What this sheet calls a trait. `names` are its freely named ones, as they were typed."""
    name = names.get(trait) or name_as_granted(rules, sheet, trait)
    return name or trait_name(rules, trait, sheet.creature)


def in_words(rules: Rules, sheet: Sheet, names: Mapping[str, str], changes: Changes) -> list[str]:
    """Such as “Dominate 1 → 2” and “+ Mesmerize”."""
    lines = []
    for key, (old, new) in sorted(changes.items()):
        name = name_on(rules, sheet, names, key)
        if key in IDENTITY:
            old, new = (identity_name(rules, key, slug) or "—" for slug in (old, new))
            lines.append(f"{name} {old} → {new}")
        elif kind_of(key) in ("power", *UNRATED, *rules.ruleset.choices):
            lines.append(f"{'+' if new else '−'} {name}")
        else:
            lines.append(f"{name} {old} → {new}")
    return lines
