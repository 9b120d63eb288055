"""A character as the rules see one.

Every rated thing is a *trait*, written `kind:slug` (`attribute:wits`, `discipline:auspex`,
`merit:haven`) or as a bare word (`potency`). A known power is `power:slug`, rated 1; a ritual or
ceremony is rated with its level. A label follows the name (`background:contacts-police`). A choice
is rated 1 (`predator_type:siren`), and `unplaced:slug` counts a loresheet's dots yet to be placed.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from rulebook.core.names import name_of
from rulebook.core.words import _, no_such, title
from rulebook.rulesets.catalogue import Power
from rulebook.rulesets.rules import Rules

# What a journal entry records: for each trait or part of the identity, [from, to].
Changes = dict[str, list[Any]]

IDENTITY = ("creature", "clan", "chosen_discipline")
HIGHEST = {"discipline": 5, "power": 1, "ritual": 5, "ceremony": 5, "generation": 16}
BARE_TRAITS = ("potency", "humanity", "generation")
UNRATED = ("specialty", "scale", "bane")  # one has them or not
MAX_TRAITS = 500


def kind_of(trait: str) -> str:
    return trait.partition(":")[0]


def slug_of(trait: str) -> str:
    return trait.partition(":")[2]


def highest(trait: str) -> int:
    """The most that a sheet can hold, which is more than XP can buy."""
    return HIGHEST.get(kind_of(trait), 10)


@dataclass(frozen=True)
class Sheet:
    creature: str = "vampire"
    clan: str = ""
    chosen_discipline: str = ""  # a thin-blood's, with the Discipline Affinity merit
    traits: Mapping[str, int] = field(default_factory=dict)

    def rating(self, trait: str) -> int:
        return self.traits.get(trait, 0)

    def dots(self, discipline: str | None) -> int:
        return self.rating(f"discipline:{discipline}")

    @cached_property
    def _by_kind(self) -> dict[str, dict[str, int]]:
        kinds = defaultdict[str, dict[str, int]](dict)
        for trait, dots in self.traits.items():
            kind, colon, slug = trait.partition(":")
            if colon:
                kinds[kind][slug] = dots
        return kinds

    def of_kind(self, kind: str) -> dict[str, int]:
        """By slug."""
        return dict(self._by_kind.get(kind, ()))

    def choice(self, kind: str) -> str:
        return next(iter(self.of_kind(kind)), "")

    def with_choice(self, kind: str, slug: str) -> Self:
        gone = {f"{kind}:{old}": 0 for old in self.of_kind(kind)}
        return self.with_ratings(gone | ({f"{kind}:{slug}": 1} if slug else {}))

    def has_merit(self, *spellings: str) -> bool:
        return any(self.rating(f"merit:{slug}") for slug in spellings)

    @property
    def potency(self) -> int:
        return self.rating("potency")

    def with_ratings(self, ratings: Mapping[str, int]) -> Self:
        traits = {**self.traits, **ratings}
        return replace(self, traits={trait: dots for trait, dots in traits.items() if dots})

    def after(self, changes: Changes) -> Self:
        identity = {key: new for key, (_old, new) in changes.items() if key in IDENTITY}
        ratings = {key: new for key, (_old, new) in changes.items() if key not in IDENTITY}
        return replace(self.with_ratings(ratings), **identity)

    def value(self, key: str) -> str | int:
        return str(getattr(self, key)) if key in IDENTITY else self.rating(key)

    def undoing(self, changes: Changes) -> Changes:
        """What takes them back: by the difference, so that dots which came later stay."""
        undone: Changes = {}
        for key, (old, new) in changes.items():
            now = self.value(key)
            undone[key] = [now, old if isinstance(now, str) else max(now - (new - old), 0)]
        return undone

    def changes_to(self, other: "Sheet") -> Changes:
        keys = (*IDENTITY, *{**self.traits, **other.traits})
        pairs = {key: [self.value(key), other.value(key)] for key in keys}
        return {key: pair for key, pair in pairs.items() if pair[0] != pair[1]}


BLANK = Sheet(creature="")  # before the first journal entry


def starting_sheet(rules: Rules, creature: str = "vampire", clan: str = "") -> Sheet:
    """The ratings that a character has before anything is chosen."""
    sheet = Sheet(creature, clan)
    traits = {f"attribute:{slug}": 1 for slug in rules.ruleset.attribute_slugs}
    kind = rules.creatures.get(creature)
    if kind and not kind.mortal and not is_thin_blooded(rules, sheet):
        traits["potency"] = 1
    if creature == "vampire":
        traits["humanity"] = 7
    return sheet.with_ratings(traits)


def is_thin_blooded(rules: Rules, sheet: Sheet) -> bool:
    return sheet.clan in rules.clans and rules.clans[sheet.clan].blood == "thin"


def is_in_clan(rules: Rules, sheet: Sheet, discipline: str) -> bool:
    return sheet.clan in rules.clans and discipline in rules.clans[sheet.clan].disciplines


def comes_with_dots(rules: Rules, power: Power) -> bool:
    return power.kind == "power" and not rules.ruleset.picks_powers


def knows(rules: Rules, sheet: Sheet, power: Power) -> bool:
    if comes_with_dots(rules, power) and sheet.dots(power.discipline) >= power.level:
        return True
    return bool(sheet.rating(f"power:{power.slug}"))


def known_powers(rules: Rules, sheet: Sheet) -> list[Power]:
    if rules.ruleset.picks_powers:  # then none comes with its dots
        picked = sheet.of_kind("power")
        return [power for slug, power in rules.powers.items() if picked.get(slug)]
    return [power for power in rules.powers.values() if knows(rules, sheet, power)]


def trait_name(rules: Rules, trait: str, creature: str = "vampire") -> str:
    kind = kind_of(trait)
    slug = slug_of(trait)
    if kind == "discipline" and slug in rules.disciplines:
        return rules.disciplines[slug].name
    if kind == "power" and slug in rules.powers:
        return rules.powers[slug].name
    if kind == "potency" and creature in rules.creatures:
        return name_of(rules.creatures[creature].potency or "potency")
    if kind == "unplaced" and (entry := rules.traits.entry(f"loresheet:{slug}")):
        return _("%(name)s: dots to place") % {"name": entry.name}
    if kind == "specialty" and (skill := skill_of(rules, trait)) and slug != skill:
        what = slug.removesuffix(f"-{skill}") if slug.endswith(skill) else slug[len(skill) + 1 :]
        return f"{title(what)} ({title(skill)})"
    if found := rules.traits.match(trait):
        label = f"#{found.label}" if found.label.isdecimal() else title(found.label)
        return f"{found.entry.name} ({label})" if label else found.entry.name
    return title(slug.replace("_", "-")) if slug else name_of(kind)


def skill_of(rules: Rules, specialty: str) -> str:
    """The Skill that ends its name, or else the one that begins it."""
    words = slug_of(specialty).split("-")
    skills = rules.ruleset.skill_slugs
    ends = map("-".join, (words[-2:], words[-1:], words[:2], words[:1]))
    return next((x for x in ends if x in skills), "")


def identity_name(rules: Rules, key: str, slug: str) -> str:
    """What the chronicle now calls a creature, a clan or a chosen Discipline."""
    lists = (rules.creatures, rules.clans, rules.disciplines)
    found = lists[IDENTITY.index(key)].get(slug)
    return found.name if found else title(slug)


def faults(rules: Rules, sheet: Sheet) -> Iterator[tuple[str, str]]:
    """Unknown traits and impossible ratings, as trait and message. Nobody can overrule these."""
    if sheet.creature not in rules.creatures:
        yield "creature", _("Give one of: %(known)s.") % {"known": ", ".join(rules.creatures)}
    if sheet.clan and sheet.clan not in rules.clans:
        yield "clan", no_such(sheet.clan)
    if sheet.chosen_discipline and sheet.chosen_discipline not in rules.disciplines:
        yield "chosen_discipline", no_such(sheet.chosen_discipline)
    if len(sheet.traits) > MAX_TRAITS:
        yield "traits", _("A sheet holds at most %(most)d traits.") % {"most": MAX_TRAITS}
    for kind in rules.ruleset.choices:
        if sum(sheet.of_kind(kind).values()) > 1:
            yield kind, _("Choose only one.")
    for trait, dots in sheet.traits.items():
        if not is_trait(rules, trait):
            yield trait, no_such(slug_of(trait) or trait)
        elif not 0 <= dots <= highest(trait):
            facts = {"trait": trait_name(rules, trait), "most": highest(trait)}
            yield trait, _("%(trait)s runs from 0 to %(most)d.") % facts


def is_trait(rules: Rules, trait: str) -> bool:
    slug = slug_of(trait)
    match kind_of(trait):
        case "attribute":
            return slug in rules.ruleset.attribute_slugs
        case "skill":
            return slug in rules.ruleset.skill_slugs
        case "discipline":
            return slug in rules.disciplines
        case "power":
            return slug in rules.powers
        case "unplaced":
            return bool(rules.traits.entry(f"loresheet:{slug}"))
        case kind if kind in (*rules.ruleset.named_kinds, *rules.ruleset.choices):
            return 0 < len(slug) <= 80
    return trait in BARE_TRAITS


def ratings_for_pool(rules: Rules, category: str, pool: int) -> dict[str, int]:
    """So that any Attribute and Skill of the category add up to the pool."""
    attributes = {f"attribute:{x}": pool - pool // 2 for x in rules.ruleset.attributes[category]}
    return attributes | {f"skill:{x}": pool // 2 for x in rules.ruleset.skills[category]}
