"""What challenges go by: attacks, Defence, frenzy, breaking points and stock characters."""

from rulebook.core.value import Value
from rulebook.rulesets.modifiers import Outcomes


class Attack(Value):
    attribute: str
    armed: bool = False
    defended: bool = True
    offered: bool = True  # to somebody who holds no weapon for it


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
    outcomes: Outcomes = ()  # of anybody's frenzy test or breaking point
    stock: dict[str, Stock]
