"""Reading a journal back."""

from collections.abc import Iterable
from datetime import datetime

from characters.models import Character
from rulebook.character.sheet import (
    BLANK,
    IDENTITY,
    UNRATED,
    Changes,
    Sheet,
    identity_name,
    kind_of,
)
from rulebook.rulesets.rules import Rules


def replay(changes: Iterable[Changes]) -> Sheet:
    sheet = BLANK
    for change in changes:
        sheet = sheet.after(change)
    return sheet


def in_all(earlier: Changes, later: Changes) -> Changes:
    both = earlier | {key: [earlier.get(key, pair)[0], pair[1]] for key, pair in later.items()}
    return {key: pair for key, pair in both.items() if pair[0] != pair[1]}


def sheet_before(character: Character, number: int) -> Sheet:
    """As it was before the entry of this number."""
    entries = character.entries.filter(number__lt=number).order_by("number")
    return replay(entries.values_list("changes", flat=True))


def last_as_vampire(ghoul: Character) -> Sheet | None:
    """Her sheet just before it became a ghoul's, if it ever was a vampire's."""
    turned = ghoul.entries.filter(changes__creature=["vampire", "ghoul"]).order_by("number").last()
    return sheet_before(ghoul, turned.number) if turned else None


def sheet_as_of(character: Character, moment: datetime) -> Sheet:
    entries = character.entries.filter(effective_at__lte=moment).order_by("number")
    return replay(entries.values_list("changes", flat=True))


def describe_changes(rules: Rules, character: Character, changes: Changes) -> list[str]:
    """Changes in words: “Dominate 1 → 2”, “+ Mesmerize”."""
    lines = []
    for key, (old, new) in sorted(changes.items()):
        name = character.trait_name(rules, key)
        if key in IDENTITY:
            old, new = (identity_name(rules, key, slug) or "—" for slug in (old, new))
            lines.append(f"{name} {old} → {new}")
        elif kind_of(key) in ("power", *UNRATED, *rules.ruleset.choices):
            lines.append(f"{'+' if new else '−'} {name}")
        else:
            lines.append(f"{name} {old} → {new}")
    return lines
