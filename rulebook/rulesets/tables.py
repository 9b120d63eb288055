"""What challenges go by: attacks, the pools of powers, bonuses, gear and stock characters."""

from collections.abc import Set
from typing import Literal

from rulebook.rulesets.catalogue import Value


class Bonus(Value):
    """What a Condition, a power in force or a piece of gear does to one side of a challenge.

    `when` and `unless` name the traits in her pool, or her part: `starts`, `attack`, `by-SKILL`,
    `defence`, `against-SKILL`, `frenzy`. An attack is also `on-CREATURE`, and `on-undying` unless
    the target counts as mortal.
    """

    when: frozenset[str] = frozenset()  # any of them. With none, always
    unless: frozenset[str] = frozenset()
    pool: int = 0
    dots: str = ""  # a Discipline, whose dots are added
    surge: bool = False  # adds what her Blood Potency gives
    difficulty: int = 0
    critical: int = 0  # added only when the pools are compared for a critical
    damage: int = 0
    aggravated: bool = False
    armour: int = 0
    most_damage: int | None = None
    remark: str = ""  # what Seneschal leaves to the storyteller

    def applies(self, tags: Set[str]) -> bool:
        return bool(not self.when or self.when & tags) and not self.unless & tags


class Gear(Value):
    """A weapon, an armour, or in Laws of the Night a quality of an item."""

    name: str
    attacks: tuple[str, ...] = ()  # the Skills that wield it. With none, it is worn
    bonuses: tuple[Bonus, ...] = ()

    @property
    def armour(self) -> int:
        return sum(bonus.armour for bonus in self.bonuses)


class Attack(Value):
    attribute: str
    armed: bool = False
    defended: bool = True
    offered: bool = True  # to somebody who holds no weapon for it


class PowerPools(Value):
    pool: tuple[str, ...] = ()
    against: tuple[str, ...] = ()
    attack: str = ""  # the Skill, where both pools are an ordinary attack's
    difficulty: int | None = None
    harder_by: str = ""  # one of the user's own traits
    remark: str = ""
    why: Literal["none", "base-power", "others-start", "clash"] | None = None  # it has no pool


class Stock(Value):
    name: str
    traits: dict[str, int]


class Tables(Value):
    attacks: dict[str, Attack]
    defence: tuple[tuple[str, ...], ...]  # the lowest of each
    frenzy: tuple[str, ...] = ()  # where it does not go by Willpower and Humanity
    frenzy_by_humanity: tuple[int, ...] = ()
    breaking_point_dice: tuple[int, ...] = ()
    touchstone_dice: tuple[int, ...] = ()
    conditions: dict[str, tuple[Bonus, ...]]
    gear: dict[str, Gear]
    stock: dict[str, Stock]
    powers: dict[str, PowerPools] = {}
    bonuses: dict[str, tuple[Bonus, ...]] = {}
    results: dict[str, str] = {}
