"""A ruleset is data. `Rules` is one of them with a chronicle's additions and house rules."""

import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from importlib.resources import files
from typing import Any, Literal, Self, TypeVar

from rulebook.core import xp
from rulebook.core.value import Value
from rulebook.core.words import _, no_such, slugify
from rulebook.rulesets import circumstances
from rulebook.rulesets.catalogue import (
    Clan,
    Condition,
    Creature,
    Discipline,
    Gear,
    Listing,
    Power,
    Term,
    Trait,
)
from rulebook.rulesets.house import Amount, HouseRules
from rulebook.rulesets.lists import LIST_OF, Lists
from rulebook.rulesets.modifiers import HARMS, MEASURES, Modifier, Outcome
from rulebook.rulesets.tables import Tables

RULESETS = ("lotn", "requiem")
L = TypeVar("L", bound=Listing)


class Formula(Value):
    base: int = 0
    traits: tuple[str, ...]


class Spread(Value):
    """Starting dots: these very ratings, or so many dots for each group on top of the free ones."""

    ratings: tuple[int, ...] = ()
    by_group: tuple[int, ...] = ()
    free: int = 0


class Creation(Value):
    attributes: Spread
    skills: Spread
    discipline_dots: int
    in_clan_ratings: tuple[int, ...] = ()
    in_clan_dots: int = 0
    advantages: tuple[str, ...]  # kinds of trait
    advantage_dots: int
    disadvantage_dots: int = 0  # the most that buy dots of advantages
    flaw_dots: int = 0  # the most that buy dots of merits
    thin_blood_pairs: int = 0
    rituals: int = 0  # of the first level, for each Discipline that has them
    specialties: int = 0  # where they do not go by the dots of a Skill
    ghoul_picks: int  # powers where they are picked, and otherwise dots
    required: dict[str, int]  # of a vampire: how many of each choice or part of the story
    xp: int = 0


class Blood(Value):
    """What a Blood Potency gives."""

    surge: int
    mend: int
    defence: int
    rouse: int
    bane: int
    hunger_floor: int
    feeding: str = ""


class Ruleset(Value):
    slug: str
    name: str
    picks_powers: bool  # one with each dot; otherwise every power up to the dots
    rolls_dice: bool  # to use a power; otherwise challenges are thrown by hand
    rolls_initiative: bool  # a die is added to it
    needs_line_of_sight: bool  # to a power's target
    has_signs: bool  # of the Beast, which show when a power fails
    has_amalgams: bool
    default_duration: str  # of a power that takes an action and states none
    drink_for_every_dot: bool  # out-of-clan; otherwise only with a teacher
    teacher_in_clan: bool
    fuel: Literal["hunger", "vitae"]
    has_stains: bool
    beats: int = 0  # to an Experience
    damage_kinds: tuple[str, ...]  # the lightest first
    wounds_worsen: bool  # on a full track; otherwise further damage brings torpor
    wound_penalties: tuple[int, ...]  # to pools, by the boxes left. With none, she is Injured
    mended_by_vitae: dict[str, int] = {}  # boxes for each point
    health: Formula
    willpower: Formula
    initiative: Formula
    attributes: dict[str, tuple[str, ...]]  # by category
    skills: dict[str, tuple[str, ...]]
    named_kinds: tuple[str, ...]  # kinds of trait that are picked from a list, or named freely
    choices: tuple[str, ...]  # kinds of which a character has one, with no dots
    story: tuple[str, ...]  # what a player writes in words
    specialised_skills: tuple[str, ...] = ()  # each dot brings a specialty. If none, any is bought
    generations: dict[int, tuple[int, int]] = {}
    blood_potency: dict[int, Blood] = {}
    resonances: dict[str, str] = {}
    conditions: tuple[str, ...] = ()
    creation: Creation
    prices: dict[str, Amount]
    priced_by_rating: tuple[str, ...] = ()  # the other prices are flat
    vitae_held: tuple[int, ...] = ()
    vitae_per_turn: tuple[int, ...] = ()

    @cached_property
    def attribute_slugs(self) -> list[str]:
        return [slug for group in self.attributes.values() for slug in group]

    @cached_property
    def skill_slugs(self) -> list[str]:
        return [slug for group in self.skills.values() for slug in group]

    @property
    def list_kinds(self) -> list[str]:
        kinds = [LIST_OF.get(x, x) for x in (*self.named_kinds, *self.choices) if x != "specialty"]
        if "advantage" in kinds:
            kinds.append("sphere")
        return list(dict.fromkeys(kinds))


@dataclass(frozen=True, eq=False)  # so it hashes by identity, and can be part of a cache's key
class Rules:
    ruleset: Ruleset
    creatures: Mapping[str, Creature]
    clans: Mapping[str, Clan]
    disciplines: Mapping[str, Discipline]
    powers: Mapping[str, Power]
    traits: Lists
    conditions: Mapping[str, Condition]
    gear: Mapping[str, Gear]
    terms: Mapping[str, Term]
    tables: Tables
    house: HouseRules

    def with_house(self, house: HouseRules) -> Self:
        return replace(self, house=house)

    def with_listings(self, listings: Iterable[Listing]) -> Self:
        """Adds a chronicle's own entries. One with a known slug corrects that entry."""
        own = list(listings)

        def over(shipped: Mapping[str, L], kind: type[L]) -> dict[str, L]:
            found = dict(shipped)
            for entry in (x for x in own if isinstance(x, kind)):
                # A field that is newer than the correction stays as it is shipped.
                given = {name: getattr(entry, name) for name in entry.model_fields_set}
                found[entry.key] = found.get(entry.key, entry).model_copy(update=given)
            return found

        return replace(
            self,
            clans=over(self.clans, Clan),
            disciplines=over(self.disciplines, Discipline),
            powers=over(self.powers, Power),
            traits=Lists(over(self.traits, Trait).values()),
            conditions=over(self.conditions, Condition),
            gear=over(self.gear, Gear),
            terms=over(self.terms, Term),
        )

    @property
    def entries(self) -> list[Listing]:
        lists = (self.clans, self.disciplines, self.powers, self.traits, self.conditions, self.gear)
        return [entry for listed in (*lists, self.terms) for entry in listed.values()]

    def summary_of(self, key: str) -> str:
        """Of a term, such as `hunger`, or of what a sheet holds, such as `skill:occult`."""
        kind, _colon, slug = key.partition(":")
        entry: Listing | None
        match kind:
            case _ if not slug:
                entry = self._term(kind)
            case "attribute" | "skill":
                entry = self._term(slug)
            case "clan":
                entry = self.clans.get(slug)
            case "discipline":
                entry = self.disciplines.get(slug)
            case "power":
                entry = self.powers.get(slug)
            case "condition":
                entry = self.conditions.get(slug)
            case _:
                entry = self.traits.entry(key)
        return entry.summary if entry else ""

    def _term(self, name: str) -> Term | None:
        """Trackers and the fields of a sheet have their own spellings, such as `touchstones`."""
        slug = "blood-potency" if name == "potency" else name.replace("_", "-")
        term = self.terms.get(slug) or self.terms.get(slug.removesuffix("s"))
        return term if term and not term.retired else None

    def named(self, name: str) -> list[str]:
        """Every trait of this name. A clan and a creature are `clan:slug` and `creature:slug`."""
        return [*self._unlisted.get(slugify(name), ()), *self.traits.named(name)]

    @cached_property
    def _unlisted(self) -> dict[str, list[str]]:
        found = {"blood-potency": ["potency"], "specialty": ["specialty:"]}
        found |= {x: [x] for x in ("humanity", "generation")}
        found |= {x: [f"attribute:{x}"] for x in self.ruleset.attribute_slugs}
        found |= {x: [f"skill:{x}"] for x in self.ruleset.skill_slugs}
        kinds: dict[str, Mapping[str, Listing | Creature]] = {
            "creature": self.creatures,
            "clan": self.clans,
            "discipline": self.disciplines,
            "power": self.powers,
        }
        for kind, listings in kinds.items():
            for slug, listing in listings.items():
                for name in {slug, slugify(listing.name)} - {""}:
                    found.setdefault(name, []).append(f"{kind}:{slug}")
        return found

    @cached_property
    def prices(self) -> dict[str, int]:
        """In hundredths."""
        prices = self.ruleset.prices | self.house.prices
        return {name: xp.hundredths(price) for name, price in prices.items()}

    @cached_property
    def pool_traits(self) -> list[str]:
        """What a pool can be made of."""
        return [*self.ruleset.attribute_slugs, *self.ruleset.skill_slugs, *self.disciplines]

    @cached_property
    def powers_in_play(self) -> dict[str | None, list[Power]]:
        """By Discipline, those that have modifiers or outcomes."""
        found: dict[str | None, list[Power]] = {}
        for power in self.powers.values():
            if power.modifiers or power.outcomes:
                found.setdefault(power.discipline, []).append(power)
        return found

    @cached_property
    def unnoticed(self) -> list[str]:
        """The Conditions that are as secret as the power which gave them."""
        return [slug for slug, condition in self.conditions.items() if condition.unnoticed]

    @cached_property
    def circumstances(self) -> list[str]:
        """All that `when` and `unless` may name."""
        return [
            *circumstances.DOINGS,
            *(f"{side}-{attack}" for side in ("by", "against") for attack in self.tables.attacks),
            *circumstances.TARGETS,
            *(f"on-{creature}" for creature in self.creatures if creature != "mortal"),
            *circumstances.RESULTS,
            *circumstances.STATES,
            *self.pool_traits,
        ]

    def powers_of(self, discipline: str) -> list[Power]:
        listed = [power for power in self.powers.values() if power.discipline == discipline]
        return sorted(listed, key=lambda power: (power.level, power.name))

    def faults(self, listing: Listing) -> Iterator[tuple[str, str]]:
        """Field and message for whatever an entry refers to that these rules do not have."""
        for field, slug, known in self._references(listing):
            if slug and slug not in known:
                yield field, no_such(slug)
        if isinstance(listing, Power) and listing.slug in self.leading_to(listing):
            yield "prerequisite_powers", _("A power cannot be its own prerequisite.")

    def _references(self, listing: Listing) -> Iterator[tuple[str, str | None, Iterable[str]]]:
        for modifier in listing.modifiers:
            yield from (("modifiers", *x) for x in self._named_in(modifier))
        for outcome in listing.outcomes:
            yield from (("outcomes", *x) for x in self._named_in(outcome))
        match listing:
            case Gear():
                yield from (("attacks", x, self.tables.attacks) for x in listing.attacks)
            case Clan():
                yield from (("disciplines", x, self.disciplines) for x in listing.disciplines)
                yield from (("favoured", x, self.ruleset.attribute_slugs) for x in listing.favoured)
            case Trait():
                yield "kind", listing.kind, self.ruleset.list_kinds
            case Discipline():
                yield "resonance", listing.resonance, [*self.ruleset.resonances, "variable"]
                yield "price", listing.price, self.ruleset.prices
            case Power():
                for slug in (*listing.disciplines, *listing.pool_disciplines):
                    yield "discipline", slug, self.disciplines
                for choice in listing.prerequisite_powers:
                    yield from (("prerequisite_powers", x, self.powers) for x in choice)
                yield "attribute", listing.attribute, self.ruleset.attribute_slugs
                yield "opposed_attribute", listing.opposed_attribute, self.ruleset.attribute_slugs
                yield "skill", listing.skill, self.ruleset.skill_slugs
                rated = [*self.pool_traits, "potency"]
                yield from (("traits", x, rated) for x in listing.traits)
                yield from (("against", x, rated) for x in listing.against)
                yield "harder_by", listing.harder_by, rated
                yield "attack", listing.attack, self.tables.attacks

    def _named_in(self, clause: Modifier | Outcome) -> Iterator[tuple[str, Iterable[str]]]:
        yield from ((x, self.circumstances) for x in (*clause.when, *clause.unless))
        yield clause.dots, [*MEASURES, *self.pool_traits]
        if isinstance(clause, Modifier):
            yield clause.to, [*HARMS, *self.conditions]
        else:
            yield clause.heal_dots, [*MEASURES, *self.pool_traits]
            yield clause.kind, ["same", "vitae", *self.ruleset.damage_kinds]
            yield from ((x, self.conditions) for x in (clause.condition, clause.lifts))

    def leading_to(self, power: Power) -> set[str]:
        """Its prerequisite powers, and theirs."""
        found: set[str] = set()
        waiting = [power]
        while waiting:
            new = {slug for choice in waiting.pop().prerequisite_powers for slug in choice} - found
            found |= new
            waiting += [self.powers[slug] for slug in new if slug in self.powers]
        return found


def read_data(name: str) -> dict[str, Any]:
    return tomllib.loads(
        files("rulebook.rulesets").joinpath(f"data/{name}.toml").read_text("utf-8")
    )


def ruleset_names() -> list[tuple[str, str]]:
    """By slug, without the time that it takes to load them."""
    return [(slug, read_data(f"{slug}/ruleset")["name"]) for slug in RULESETS]


@cache
def load(slug: str) -> Rules:
    """How an entry is learned, what it does in play and its summary are in separate files."""
    ruleset = Ruleset(slug=slug, **read_data(f"{slug}/ruleset"))
    figures = read_data(f"{slug}/figures")
    summaries = read_data(f"{slug}/summaries")

    def listed(model: type[L], table: str, entries: Mapping[str, Any], **same: str) -> dict[str, L]:
        return {
            name: model.model_validate(
                {"slug": name, "shipped_summary": summaries.get(table, {}).get(name, "")}
                | same
                | fields
                | figures.get(table, {}).get(name, {})
            )
            for name, fields in entries.items()
        }

    traits = [
        entry
        for kind, entries in read_data(f"{slug}/traits").items()
        for entry in listed(Trait, kind, entries, kind=kind).values()
    ]
    return Rules(
        ruleset=ruleset,
        creatures={name: Creature(slug=name, **x) for name, x in read_data("creatures").items()},
        clans=listed(Clan, "clan", read_data(f"{slug}/clans")),
        disciplines=listed(Discipline, "discipline", read_data(f"{slug}/disciplines")),
        powers=listed(Power, "power", read_data(f"{slug}/powers")),
        traits=Lists(traits),
        conditions=listed(Condition, "condition", read_data(f"{slug}/conditions")),
        gear=listed(Gear, "gear", read_data(f"{slug}/gear")),
        terms=_terms(read_data("terms")["term"] | summaries["term"]),
        tables=Tables(**read_data(f"{slug}/challenges")),
        house=HouseRules(),
    )


def _terms(summaries: Mapping[str, str]) -> dict[str, Term]:
    return {
        slugify(name): Term(slug=slugify(name), name=name, shipped_summary=line)
        for name, line in summaries.items()
    }


def shipped_texts() -> list[str]:
    """What the data files give to be translated: every summary, and the names of the terms."""
    texts = []
    for rules in map(load, RULESETS):
        texts += [term.name for term in rules.terms.values()]
        texts += [entry.shipped_summary for entry in rules.entries if entry.shipped_summary]
    return list(dict.fromkeys(texts))
