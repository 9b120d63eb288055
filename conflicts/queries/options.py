"""What a character could do next: her powers and attacks, with what she used last first."""

from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import urlencode

from characters.models import Character
from chronicles.models import Member
from conflicts.queries import parties
from conflicts.queries.recent import RecentAct
from conflicts.queries.snapshot import Snapshot
from conflicts.queries.states import sees_as_a_player, state_in
from rulebook.character.sheet import known_powers
from rulebook.character.state import State
from rulebook.core.dice import Part
from rulebook.play import rolls
from rulebook.play.bodies import ENDS_A_FORM
from rulebook.play.using import Choices
from rulebook.rulesets.catalogue import Power
from rulebook.rulesets.rules import Rules, load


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


def conditions_on_offer(rules: Rules) -> list[str]:
    """Those that have a button."""
    ruleset = rules.ruleset
    own = [x for x in rules.conditions if x not in load(ruleset.slug).conditions]
    return list(dict.fromkeys((*ruleset.conditions, *own, *ENDS_A_FORM)))


def powers_of(rules: Rules, character: Character) -> list[Power]:
    own = known_powers(rules, character.sheet)
    return sorted(own, key=lambda x: (not x.discipline, x.discipline, x.level, x.name))


def powers(rules: Rules, character: Character, state: State) -> list[tuple[Power, list[Part]]]:
    """What she can use, with the pool of each."""
    sheet = character.sheet
    own = powers_of(rules, character)
    return [(x, rolls.own_pool(rules, sheet, state, x, Choices()).parts) for x in own]


def options_of(
    snapshot: Snapshot, member: Member, character: Character, recent: Iterable[RecentAct]
) -> list[Option]:
    """For one of its cast whose sheet the viewer may read."""
    rules = member.rules
    state = state_in(snapshot, rules, character, sees_as_a_player(member))
    own = parties.party(character, state)
    attacks = parties.attack_options(rules, own, snapshot.items_of(character))
    known = powers(rules, character, state)
    always_on = {x.slug for x, pool in known if x.duration == "passive" and not pool}
    found = [Option("power", x.slug, x.name, pool) for x, pool in known]
    found += [Option("attack", x.key, x.name, x.pool.parts) for x in attacks]
    found.sort(key=lambda x: x.key in always_on)
    used = [x.key for x in recent if x.character_id == character.pk]
    return sorted(found, key=lambda x: used.index(x.key) if x.key in used else len(used))
