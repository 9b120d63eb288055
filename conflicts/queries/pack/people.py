"""How the characters in a pack stand, as plain data: trackers, Conditions, effects and pools."""

from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from hashlib import blake2s
from typing import Any, NamedTuple
from uuid import UUID

from django.core.cache import caches
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from characters.models import Character
from chronicles.models import Member
from conflicts.models import Effect
from conflicts.queries import board, loading, options, parties, perception, sight
from conflicts.queries.board import Person
from conflicts.queries.pack.pools import Calculator, Pools, opposition_of
from conflicts.queries.pack.sides import Side, Sides
from conflicts.queries.snapshot import Snapshot
from rulebook.play import bodies, rolls, using, workings
from rulebook.play.natures import natures_of, opposes
from rulebook.play.pools import facts_about
from rulebook.rulesets import describe
from rulebook.rulesets.catalogue import Power
from rulebook.rulesets.rules import Rules

CACHE_TIMEOUT = 12 * 3600
Data = dict[str, Any]


def trackers_of(member: Member, person: Person) -> Data:
    return {
        "trackers": [
            {
                "slug": x.slug,
                "name": x.name,
                "level": level,
                "maximum": x.maximum,
                "may_lower": x.slug != "stains" or member.is_storyteller,
            }
            for x, level in person.levels.items()
        ],
        "wounds": person.wounds.marks,
    }


def kinds_of_damage(rules: Rules) -> list[tuple[str, str]]:
    return [(x, _(x).capitalize()) for x in rules.ruleset.damage_kinds]


def _effect(member: Member, effect: Effect, character: Character) -> Data:
    """Its words are left out, since they may be a plot."""
    target = effect.target if effect.target_id != character.pk else None
    user = sight.known_user(member, effect) if effect.user_id != character.pk else None
    return {
        "name": effect.name,
        "power": effect.power if effect.user_id == character.pk else "",
        "on": target and target.name,
        "from": user and user.name,
        "lasts": describe.duration(effect.duration),
        "ends_at": effect.ends_at,
    }


def _power(rules: Rules, power: Power, all_natures: Set[str]) -> Data:
    """What is the same whoever uses it."""
    natures = natures_of(rules, power)
    return {
        "cost": describe.cost(power),
        "lasts": describe.duration(power.duration),
        "asks_whom": rolls.is_against_another(power) or workings.is_for_a_target(power),
        "may_be_on_user": workings.is_for_a_target(power) and not rolls.is_against_another(power),
        "is_thrown": rolls.is_thrown(rules, power),
        "is_rolled": rolls.is_rolled(rules, power) or rolls.needs_ruling(rules, power),
        "rouse_checks": power.rouse_checks + power.optional_rouse_checks,
        "vitae": [*power.vitae, using.usual_vitae(power)],
        "willpower": [*power.willpower, power.willpower[0]],
        "words": power.words,
        "leaves_the_body": "out-of-body" in power.marks,
        "natures": natures,
        "clashes_with": sorted(x for x in all_natures if opposes(natures, [x])),
    }


@dataclass
class Numbered:
    """Most sides recur, so a pack lists each once and names it by its place."""

    places: dict[Side, int] = field(default_factory=dict)

    def one(self, side: Side | None) -> int | None:
        return None if side is None else self.places.setdefault(side, len(self.places))

    def each(self, keyed: Mapping[str, Sides]) -> dict[str, list[int | None]]:
        return {key: [self.one(x) for x in sides] for key, sides in keyed.items()}

    def pools(self, pools: Pools) -> Data:
        actions = [
            {
                "key": x.key,
                "name": x.name,
                "facts": x.facts,
                "own": [self.one(side) for side in x.own],
                "meets": x.meets,
                "difficulty": self.one(x.difficulty),
                "clash": self.one(x.clash),
            }
            for x in pools.actions
        ]
        return {
            "actions": actions,
            "defences": self.each(pools.defences),
            "terms": [self.one(Side((x,))) for x in pools.terms.values()],
            "starting": self.each(pools.starting),
            "resisting": self.each(pools.resisting),
        }

    @property
    def listed(self) -> list[Data]:
        return [x._asdict() | {"ticks": [y._asdict() for y in x.ticks]} for x in self.places]


def _cached_pools(member: Member, calculator: Calculator, shared: object) -> Pools:
    """Keyed by all that they are worked out from, so only those who have changed cost anything."""
    chronicle = member.chronicle
    rules = (chronicle.pk, chronicle.catalogue_stamp, chronicle.house_rules, get_language())
    items = [(x.pk, x.name, [*x.figures(member.rules)]) for x in calculator.items]
    own = parties.party(calculator.character, calculator.state)
    key = blake2s(repr((rules, shared, own, items)).encode()).hexdigest()
    found: Pools = caches["pools"].get_or_set(key, calculator.pools, CACHE_TIMEOUT)  # type: ignore[assignment]
    return found


def _powers(rules: Rules, characters: Sequence[Character]) -> dict[str, Power]:
    known = {x.slug: x for character in characters for x in options.powers_of(rules, character)}
    return dict(sorted(known.items()))


class Figures(NamedTuple):
    person: Person
    pools: Pools
    kind: int  # which of the `Sides` of another's pool is the one against her


def _pools_in(
    snapshot: Snapshot, member: Member, characters: Sequence[Character]
) -> dict[UUID, Figures]:
    rules = member.rules
    people = board.people_in(snapshot, member, characters)
    facts = {x.pk: tuple(facts_about(rules, x.sheet, people[x.pk].state)) for x in characters}
    examples = {facts[x.pk]: parties.party(x, people[x.pk].state) for x in characters}
    kinds = sorted(examples)
    opponents = [examples[x] for x in kinds]
    powers = _powers(rules, characters).values()
    oppositions = {key: x for x in powers if (key := opposition_of(rules, x))}
    found = {}
    for pk, person in people.items():
        items = snapshot.items_of(person.character)
        calculator = Calculator(
            rules, person.character, person.state, items, opponents, oppositions
        )
        pools = _cached_pools(member, calculator, (kinds, sorted(oppositions)))
        found[pk] = Figures(person, pools, 1 + kinds.index(facts[pk]))
    return found


def _snapshot(member: Member, characters: Sequence[Character]) -> Snapshot:
    return loading.load(member.chronicle_id, [], [x.pk for x in characters])


def pools_of(member: Member, characters: Sequence[Character]) -> dict[UUID, Figures]:
    """For characters whose sheets she may read, as she may know them."""
    return _pools_in(_snapshot(member, characters), member, characters)


def standing(member: Member, characters: Sequence[Character]) -> tuple[dict[UUID, Data], Data]:
    """For one who runs their scenes. Gives each one's entry, and the tables that those name."""
    rules = member.rules
    snapshot = _snapshot(member, characters)
    effects = defaultdict(list)
    for effect in perception.effects(snapshot, member):
        for pk in {effect.user_id, effect.target_id}:
            effects[pk].append(effect)
    numbered = Numbered()
    entries = {}
    for pk, (person, pools, kind) in _pools_in(snapshot, member, characters).items():
        entries[pk] = trackers_of(member, person) | {
            "lineage": person.lineage,
            "kind": kind,
            "initiative": person.initiative,
            "badges": [str(name) for tone, name in person.badges if tone != "warn"],
            "conditions": {x.slug: str(x) for x in person.conditions if x.slug != bodies.DEAD},
            "effects": [_effect(member, x, person.character) for x in effects[pk]],
            **numbered.pools(pools),
        }
    powers = _powers(rules, characters)
    natures = {nature for x in powers.values() for nature in natures_of(rules, x)}
    described = {slug: _power(rules, x, natures) for slug, x in powers.items()}
    return entries, {"sides": numbered.listed, "powers": described}
