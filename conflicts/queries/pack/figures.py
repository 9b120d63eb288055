"""The pools of many characters at once, for the phones' pack and the printed one."""

from collections.abc import Callable, Sequence
from hashlib import blake2s
from typing import NamedTuple, TypeVar, cast
from uuid import UUID

from django.core.cache import caches
from django.utils.translation import get_language

from characters.models import Character
from chronicles.models import Member
from conflicts.queries import board, loading, options, parties
from conflicts.queries.board import Person
from conflicts.queries.pack.pools import Calculator, Pools, opposition_of
from conflicts.queries.snapshot import Snapshot
from rulebook.play.pools import facts_about
from rulebook.rulesets.catalogue import Power
from rulebook.rulesets.rules import Rules

CACHE_TIMEOUT = 12 * 3600
T = TypeVar("T")


def cached(member: Member, inputs: object, work_out: Callable[[], T]) -> T:
    """Keyed by all that it is worked out from, so only what has changed costs anything."""
    chronicle = member.chronicle
    rules = (chronicle.pk, chronicle.catalogue_stamp, chronicle.house_rules, get_language())
    key = blake2s(repr((rules, inputs)).encode()).hexdigest()
    return cast(T, caches["pools"].get_or_set(key, work_out, CACHE_TIMEOUT))


def _cached_pools(member: Member, calculator: Calculator, shared: object) -> Pools:
    items = [(x.pk, x.name, [*x.figures(member.rules)]) for x in calculator.items]
    own = parties.party(calculator.character, calculator.state)
    return cached(member, (shared, own, items), calculator.pools)


def powers_known(rules: Rules, characters: Sequence[Character]) -> dict[str, Power]:
    known = {x.slug: x for character in characters for x in options.powers_of(rules, character)}
    return dict(sorted(known.items()))


class Figures(NamedTuple):
    person: Person
    pools: Pools
    kind: int  # which of the `Sides` of another's pool is the one against her


def pools_in(
    snapshot: Snapshot, member: Member, characters: Sequence[Character]
) -> dict[UUID, Figures]:
    rules = member.rules
    people = board.people_in(snapshot, member, characters)
    facts = {x.pk: tuple(facts_about(rules, x.sheet, people[x.pk].state)) for x in characters}
    examples = {facts[x.pk]: parties.party(x, people[x.pk].state) for x in characters}
    kinds = sorted(examples)
    opponents = [examples[x] for x in kinds]
    powers = powers_known(rules, characters).values()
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


def snapshot_of_all(member: Member, characters: Sequence[Character]) -> Snapshot:
    return loading.load(member.chronicle_id, [], [x.pk for x in characters])


def pools_of(member: Member, characters: Sequence[Character]) -> dict[UUID, Figures]:
    """For characters whose sheets she may read, as she may know them."""
    return pools_in(snapshot_of_all(member, characters), member, characters)
