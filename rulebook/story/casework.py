"""What a downtime action may spend, and the pools that might settle it. All of it is our ruling."""

from collections.abc import Iterator, Mapping

from rulebook.character.sheet import Sheet, kind_of, trait_name
from rulebook.core.dice import Part
from rulebook.core.refusals import Refusal, refuse
from rulebook.core.words import _, slugify
from rulebook.play.pools import terms
from rulebook.rulesets.rules import Rules

MAX_HELPERS = 5
# Model-labelled suggestions, from traits that both rulesets have.
POOLS = {
    "feed": (("wits", "survival"), ("manipulation", "subterfuge"), ("wits", "streetwise")),
    "investigate": (("intelligence", "investigation"), ("wits", "streetwise"), ("wits", "occult")),
    "influence": (("manipulation", "persuasion"), ("manipulation", "politics")),
    "patrol": (("dexterity", "stealth"), ("wits", "investigation")),
    "build": (("intelligence", "crafts"), ("intelligence", "politics")),
}


def suggested_pools(rules: Rules, sheet: Sheet, kind: str) -> list[list[Part]]:
    pools = POOLS.get(slugify(kind)) or [some[0] for some in POOLS.values()]
    return [terms(rules, sheet, slugs) for slugs in pools]


def backgrounds(rules: Rules, sheet: Sheet) -> dict[str, int]:
    """In Requiem, the social Merits stand for them."""

    def counts(trait: str) -> bool:
        entry = rules.traits.entry(trait) if kind_of(trait) == "merit" else None
        return kind_of(trait) == "background" or bool(entry and entry.category == "social")

    return {trait: dots for trait, dots in sorted(sheet.traits.items()) if counts(trait)}


def check_deadline(in_time: bool) -> Iterator[Refusal]:
    """After the deadline no action is spent, and one that came back could not be spent again."""
    if not in_time:
        yield refuse("deadline-passed", _("The deadline has passed. Ask a storyteller."))


def check_backgrounds(
    rules: Rules, sheet: Sheet, wanted: Mapping[str, int], spent: Mapping[str, int]
) -> Iterator[Refusal]:
    for trait, dots in wanted.items():
        if dots > (left := max(sheet.rating(trait) - spent.get(trait, 0), 0)):
            message = _("Dots of %(name)s that are not yet used in this period: %(left)d.")
            yield refuse("background-spent", message, name=trait_name(rules, trait), left=left)
