"""What recurs in a pack is listed once, and named by its place."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from chronicles.models import Member
from conflicts.queries import parties
from conflicts.queries.pack import hits
from conflicts.queries.pack.figures import Figures, cached
from conflicts.queries.pack.pools import Pools
from conflicts.queries.pack.sides import Side, Sides
from rulebook.play.challenges import Party

Data = dict[str, Any]


@dataclass
class Numbered:
    places: dict[Side, int] = field(default_factory=dict)

    def one(self, side: Side | None) -> int | None:
        return None if side is None else self.places.setdefault(side, len(self.places))

    def each(self, keyed: Mapping[str, Sides]) -> dict[str, list[int | None]]:
        return {key: [self.one(x) for x in sides] for key, sides in keyed.items()}

    def pools(self, pools: Pools, blows: Mapping[str, int]) -> Data:
        actions = [
            {
                "key": x.key,
                "name": x.name,
                "facts": x.facts,
                "own": [self.one(side) for side in x.own],
                "meets": x.meets,
                "difficulty": self.one(x.difficulty),
                "clash": self.one(x.clash),
                "asks_whom": x.asks_whom,
                "takes_willpower": x.takes_willpower,
                "blow": blows.get(x.key),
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


class Damage:
    """Sorts attacks and characters into those that are alike, and has each meet each."""

    def __init__(self) -> None:
        self.blows: dict[Hashable, tuple[int, hits.Blow]] = {}
        self.bodies: dict[Hashable, tuple[int, Party]] = {}

    def body(self, figures: Figures) -> int:
        party = parties.party(figures.person.character, figures.person.state)
        key = (figures.kind, figures.pools.body)
        return self.bodies.setdefault(key, (len(self.bodies), party))[0]

    def blows_of(self, figures: Figures) -> dict[str, int]:
        party = parties.party(figures.person.character, figures.person.state)
        found = {}
        for action in figures.pools.actions:
            if action.tried:
                new = (len(self.blows), hits.Blow(party, action.tried))
                found[action.key] = self.blows.setdefault((figures.kind, action.blow), new)[0]
        return found

    def tables(self, member: Member, kinds: object) -> Data:
        rules = member.rules

        def row(blow: hits.Blow) -> list[tuple[hits.Hit, ...]]:
            return [hits.hits(rules, blow, target) for _place, target in self.bodies.values()]

        places: dict[tuple[hits.Hit, ...], int] = {}
        table = []
        for key, (_place, blow) in self.blows.items():
            found = cached(member, (kinds, key, list(self.bodies)), partial(row, blow))
            table.append([places.setdefault(x, len(places)) for x in found])
        is_thrown = not rules.ruleset.rolls_dice
        return {
            "blows": table,
            "hits": [[x._asdict() for x in each] for each in places],
            "throws": cached(member, "throws", partial(hits.throws, rules)) if is_thrown else {},
        }
