"""How things stand in a scene, secrets included. `perception` says what a member knows of it."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from characters.models import Character
from conflicts.models import Attention, Condition, Effect, Item
from rulebook.play.combat import Count


@dataclass(frozen=True)
class Order:
    """A running combat, with fighters who are hidden or have left its scene."""

    combat_id: UUID
    now: Count
    scene_name: str
    scene_code: str
    counts: dict[UUID, int]  # each fighter's Initiative before modifiers, in the order for ties
    counts_attacks: bool = False  # where each one wears Defence down
    acts_on: dict[UUID, int | None] = field(default_factory=dict)  # as `Fighter` has it


class Attack(NamedTuple):
    """One that was made in a running combat."""

    target_id: UUID
    combat_id: UUID
    turn: int | None
    anonymous: bool


@dataclass(frozen=True)
class Snapshot:
    """Its records are only to be read. A service reads again whatever it will change."""

    # Those whose whole state is here: who is present, and their players' other characters.
    cast: Set[UUID] = frozenset()
    # The cast, and whoever else a record names, in the order of their names.
    characters: Mapping[UUID, Character] = field(default_factory=dict)
    present: Mapping[UUID, Set[UUID]] = field(default_factory=dict)  # by scene
    conditions: Sequence[Condition] = ()
    items: Sequence[Item] = ()
    effects: Sequence[Effect] = ()  # those that are running
    piercings: Set[tuple[UUID, UUID]] = frozenset()  # an effect, and one who sees through it
    attention: Sequence[Attention] = ()
    orders: Mapping[UUID, Order] = field(default_factory=dict)  # by scene
    attacks: Sequence[Attack] = ()  # on the cast, in this turn and the last
    # By a character and the record that she misremembers. It is empty if she has forgotten it.
    beliefs: Mapping[tuple[UUID, UUID], str] = field(default_factory=dict)
    misremembered: Set[tuple[UUID, UUID]] = frozenset()  # a character, and the deed of such a power

    def present_in(self, scene_id: UUID) -> list[Character]:
        return [x for x in self.characters.values() if x.pk in self.present[scene_id]]

    def items_of(self, character: Character) -> list[Item]:
        return [x for x in self.items if x.holder_id == character.pk]

    def belief_about(self, effect: Effect) -> str | None:
        """What its target believes in its place. None if she remembers it as it is."""
        return self.beliefs.get((effect.target_id, effect.pk))

    @property
    def until(self) -> datetime | None:
        """When the clock alone makes it out of date."""
        spans: list[Effect | Attention] = [*self.effects, *self.attention]
        ends = [x.ends_at for x in spans] + [getattr(x, "ends_at", None) for x in self.conditions]
        return min(filter(None, ends), default=None)

    @property
    def keys(self) -> set[str]:
        """A write that would change it notes one of these: see `Watched.touches`."""
        ids = [
            *self.present,
            *self.characters,
            *(x.player_id for x in self.characters.values() if x.pk in self.cast),
            *(x.domitor_id for x in self.characters.values()),
            *(x.pk for x in self.items),
            *(x.pk for x in self.effects),
            *(x.effect_id for x in self.attention),
            *(x.combat_id for x in self.orders.values()),
        ]
        return {str(pk) for pk in ids if pk}
