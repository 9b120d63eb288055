"""Reading a journal back."""

from datetime import datetime

from characters.models import Character
from rulebook.character.history import in_words, replay
from rulebook.character.sheet import Changes, Sheet
from rulebook.rulesets.rules import Rules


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
    return in_words(rules, character.sheet, character.names, changes)
