"""The Health track, and the damage of each kind on it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self


@dataclass(frozen=True)
class Wounds:
    boxes: int
    damage: Mapping[str, int]  # every kind of the ruleset, the lightest first

    @property
    def left(self) -> int:
        return self.boxes - sum(self.damage.values())

    @property
    def marks(self) -> list[str]:
        """The kind of damage in each marked box, the lightest first."""
        return [kind for kind, count in self.damage.items() for _box in range(count)]

    def with_marks(self, marks: list[str]) -> Self:
        """Where there are too many, the heaviest stay."""
        kept = sorted(marks, key=list(self.damage).index, reverse=True)[: self.boxes]
        return replace(self, damage={kind: kept.count(kind) for kind in self.damage})

    def with_left(self, left: int) -> Self:
        """Fewer boxes left is more of the lightest damage, and more heals the lightest first."""
        lightest = [next(iter(self.damage))] * (self.left - left)
        return self.with_marks(self.marks[max(left - self.left, 0) :] + lightest)

    def hurt(self, amount: int, kind: str, worsen: bool) -> Self:
        """On a full track, each point of the worst kind takes the place of the lightest wound.

        With `worsen`, a point of any other kind makes the lightest wound one step worse.
        """
        kinds = list(self.damage)
        if kind == kinds[-1]:
            return self.with_marks(self.marks + [kind] * amount)
        after = self.with_marks(self.marks + [kind] * min(amount, self.left))
        for _point in range(amount - self.left if worsen else 0):
            lightest, *others = after.marks
            after = after.with_marks(
                [kinds[min(kinds.index(lightest) + 1, len(kinds) - 1)], *others]
            )
        return after
