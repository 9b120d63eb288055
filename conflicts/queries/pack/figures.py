"""The pools of many characters at once, for the phones' pack and the printed one."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2s
from typing import TypeVar, cast
from uuid import UUID

from django.core.cache import caches
from django.utils.translation import get_language

from characters.models import Character
from chronicles.models import Member
from conflicts.queries import board, loading, parties
from conflicts.queries.board import Person
from conflicts.queries.pack.pools import Calculator, Pools, opposition_of
from conflicts.queries.snapshot import Snapshot
from rulebook.character.sheet import known_powers
from rulebook.play.challenges import Party
from rulebook.play.pools import facts_about
from rulebook.rulesets.catalogue import Power
from rulebook.rulesets.rules import Rules

CACHE_TIMEOUT = 12 * 3600
T = TypeVar("T")


def _digest(*inputs: object) -> str:
    return blake2s(repr(inputs).encode()).hexdigest()


def key_for(member: Member, *inputs: object) -> str:
    """Of all that something is worked out from, so only what has changed costs anything."""
    chronicle = member.chronicle
    rules = (chronicle.pk, chronicle.catalogue_stamp, chronicle.house_rules)
    return _digest(rules, get_language(), inputs)


def cached(key: str, work_out: Callable[[], T]) -> T:
    return cast(T, caches["pools"].get_or_set(key, work_out, CACHE_TIMEOUT))


def powers_known(rules: Rules, characters: Sequence[Character]) -> dict[str, Power]:
    known = {x.slug: x for character in characters for x in known_powers(rules, character.sheet)}
    return dict(sorted(known.items()))


@dataclass(frozen=True)
class Figures:
    person: Person
    party: Party
    kind: int  # which of the `Sides` of another's pool is the one against her
    key: str  # it changes with her sheet, state and items, and with whom she may meet
    calculator: Calculator

    @cached_property
    def pools(self) -> Pools:
        return cached(f"pools:{self.key}", self.calculator.pools)


def figures_in(
    snapshot: Snapshot, member: Member, characters: Sequence[Character], powers: Iterable[Power]
) -> dict[UUID, Figures]:
    """`powers` are all that these characters know."""
    rules = member.rules
    people = board.people_in(snapshot, member, characters)
    party_of = {pk: parties.party(x.character, x.state) for pk, x in people.items()}
    facts = {pk: tuple(facts_about(rules, x.sheet, x.state)) for pk, x in party_of.items()}
    examples = {facts[pk]: x for pk, x in party_of.items()}
    kinds = sorted(examples)
    opponents = [examples[x] for x in kinds]
    oppositions = {key: x for x in powers if (key := opposition_of(rules, x))}
    shared = key_for(member, kinds, sorted(oppositions))
    found = {}
    for pk, person in people.items():
        items = snapshot.items_of(person.character)
        key = _digest(shared, party_of[pk], [(x.pk, x.name, [*x.figures(rules)]) for x in items])
        calculator = Calculator(
            rules, person.character, person.state, items, opponents, oppositions
        )
        found[pk] = Figures(person, party_of[pk], 1 + kinds.index(facts[pk]), key, calculator)
    return found


def figures_of(member: Member, characters: Sequence[Character]) -> dict[UUID, Figures]:
    """For characters whose sheets she may read, as she may know them."""
    snapshot = loading.load(member.chronicle_id, [], [x.pk for x in characters])
    powers = powers_known(member.rules, characters)
    return figures_in(snapshot, member, characters, powers.values())
