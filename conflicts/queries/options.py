"""What a character could do next: her powers and attacks, with what she used last first."""

from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import urlencode

from characters.models import Character
from conflicts.queries import parties
from conflicts.queries.recent import RecentAct
from conflicts.queries.snapshot import Snapshot
from rulebook.character.sheet import known_powers
from rulebook.core.dice import Part
from rulebook.play import rolls
from rulebook.play.pools import State
from rulebook.play.using import Choices
from rulebook.rulesets.catalogue import Power
from rulebook.rulesets.rules import Rules


@dataclass(frozen=True)
class Option:
    kind: str  # "power" or "attack"
    key: str
    name: str
    pool: list[Part]

    @property
    def query(self) -> str:
        """How an address names it."""
        return urlencode({self.kind: self.key})


def powers(
    rules: Rules, character: Character, state: State | None = None
) -> list[tuple[Power, list[Part]]]:
    """What they can use, with the pool of each."""
    own = known_powers(rules, character.sheet)
    own.sort(key=lambda power: (not power.discipline, power.discipline, power.level, power.name))
    sheet = character.sheet
    state = state or State()
    return [(x, rolls.own_pool(rules, sheet, state, x, Choices()).parts) for x in own]


def options_of(
    snapshot: Snapshot, rules: Rules, character: Character, recent: Iterable[RecentAct]
) -> list[Option]:
    """For one of its cast whose sheet the viewer may read."""
    state = parties.state_in(snapshot, rules, character)
    own = parties.party(character, state)
    attacks = parties.attack_options(rules, own, snapshot.items_of(character))
    found = [Option("power", x.slug, x.name, pool) for x, pool in powers(rules, character, state)]
    found += [Option("attack", x.key, x.name, x.pool.parts) for x in attacks]
    used = [x.key for x in recent if x.character_id == character.pk]
    return sorted(found, key=lambda x: used.index(x.key) if x.key in used else len(used))
