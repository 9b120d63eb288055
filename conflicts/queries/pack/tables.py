"""What recurs in a pack is listed once, and named by its place."""

import json
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any, NamedTuple

from chronicles.models import Member
from conflicts.queries.pack import hits
from conflicts.queries.pack.figures import Figures, cached, key_for
from conflicts.queries.pack.pools import Action, Pools
from conflicts.queries.pack.sides import Side, Sides
from rulebook.play.challenges import Party

Data = dict[str, Any]
SideJson = str  # a `Side` as JSON, which is far quicker to read from the cache and to compare


class FlatAction(NamedTuple):
    key: str
    as_sent: Data  # the fields of an `Action` that a phone gets unchanged
    own: list[SideJson]
    difficulty: SideJson | None
    clash: SideJson | None
    blow: Hashable


class FlatPools(NamedTuple):
    """One character's `Pools`, as they are cached."""

    actions: list[FlatAction]
    defences: dict[str, list[SideJson]]
    terms: list[SideJson]
    starting: dict[str, list[SideJson]]
    resisting: dict[str, list[SideJson]]
    body: Hashable


@lru_cache(1024)
def _as_json(side: Side) -> SideJson:
    return json.dumps(side._asdict() | {"ticks": [x._asdict() for x in side.ticks]})


def _flat_action(action: Action) -> FlatAction:
    return FlatAction(
        key=action.key,
        as_sent={
            "key": action.key,
            "name": action.name,
            "facts": action.facts,
            "meets": action.meets,
            "asks_whom": action.asks_whom,
            "takes_willpower": action.takes_willpower,
        },
        own=[_as_json(x) for x in action.own],
        difficulty=_as_json(action.difficulty) if action.difficulty else None,
        clash=_as_json(action.clash) if action.clash else None,
        blow=action.blow,
    )


def flatten(pools: Pools) -> FlatPools:
    def each(keyed: Mapping[str, Sides]) -> dict[str, list[SideJson]]:
        return {key: [_as_json(x) for x in sides] for key, sides in keyed.items()}

    return FlatPools(
        actions=[_flat_action(x) for x in pools.actions],
        defences=each(pools.defences),
        terms=[_as_json(Side((x,))) for x in pools.terms.values()],
        starting=each(pools.starting),
        resisting=each(pools.resisting),
        body=pools.body,
    )


class Damage:
    """Sorts attacks and characters into those that are alike, and has each meet each."""

    def __init__(self) -> None:
        # Each with its place, and the first who has it.
        self.blows: dict[Hashable, tuple[int, Figures, str]] = {}
        self.bodies: dict[Hashable, tuple[int, Party]] = {}

    def body(self, figures: Figures, body: Hashable) -> int:
        return self.bodies.setdefault((figures.kind, body), (len(self.bodies), figures.party))[0]

    def blow(self, figures: Figures, action: FlatAction) -> int:
        new = (len(self.blows), figures, action.key)
        return self.blows.setdefault((figures.kind, action.blow), new)[0]

    def tables(self, member: Member, kinds: object) -> Data:
        rules = member.rules

        def row(attacker: Figures, attack: str) -> list[tuple[hits.Hit, ...]]:
            tried = next(x.tried for x in attacker.pools.actions if x.key == attack and x.tried)
            blow = hits.Blow(attacker.party, tried)
            return [hits.hits(rules, blow, target) for _place, target in self.bodies.values()]

        places: dict[tuple[hits.Hit, ...], int] = {}
        table = []
        for blow, (_place, attacker, attack) in self.blows.items():
            key = key_for(member, kinds, blow, list(self.bodies))
            found = cached(key, partial(row, attacker, attack))
            table.append([places.setdefault(x, len(places)) for x in found])
        throws = {}
        if not rules.ruleset.rolls_dice:
            throws = cached(key_for(member, "throws"), partial(hits.throws, rules))
        return {
            "blows": table,
            "hits": [[x._asdict() for x in each] for each in places],
            "throws": throws,
        }


@dataclass
class Numbered:
    """Gives each side its place in the pack's one list of them, as it is first met."""

    sides: dict[SideJson, int] = field(default_factory=dict)
    damage: Damage = field(default_factory=Damage)

    def _one(self, side: SideJson) -> int:
        return self.sides.setdefault(side, len(self.sides))

    def _all(self, sides: Iterable[SideJson]) -> list[int]:
        return [self._one(x) for x in sides]

    def _each(self, keyed: Mapping[str, list[SideJson]]) -> dict[str, list[int]]:
        return {key: self._all(sides) for key, sides in keyed.items()}

    def _action(self, figures: Figures, action: FlatAction) -> Data:
        return action.as_sent | {
            "own": self._all(action.own),
            "difficulty": self._one(action.difficulty) if action.difficulty else None,
            "clash": self._one(action.clash) if action.clash else None,
            "blow": self.damage.blow(figures, action) if action.blow else None,
        }

    def pools(self, figures: Figures, pools: FlatPools) -> Data:
        return {
            "body": self.damage.body(figures, pools.body),
            "actions": [self._action(figures, x) for x in pools.actions],
            "defences": self._each(pools.defences),
            "terms": self._all(pools.terms),
            "starting": self._each(pools.starting),
            "resisting": self._each(pools.resisting),
        }

    def tables(self, member: Member, kinds: object) -> Data:
        return {"sides": [json.loads(x) for x in self.sides], **self.damage.tables(member, kinds)}
