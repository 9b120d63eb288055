"""Only if somebody ticks it in play, as boxes to tick. Which are offered depends on the figures."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from django.http import QueryDict

from rulebook.character.in_force import Tick

NAME = "ticks"
MAX_TICKS = 20


@dataclass(frozen=True)
class Box:
    tick: Tick
    checked: bool

    @property
    def is_choice(self) -> bool:
        return self.tick.kind == "choice"

    @property
    def name(self) -> str:
        """Radio buttons that exclude each other share a name, which no others have."""
        return f"{NAME}:{self.tick.source}" if self.is_choice else NAME


def ticked_in(data: QueryDict) -> list[str]:
    sent = {x for name, values in data.lists() if name.partition(":")[0] == NAME for x in values}
    return sorted(sent)[:MAX_TICKS]


def boxes(offered: Iterable[Tick], ticked: Collection[str]) -> list[Box]:
    """Each source's together. Of its choices, the first counts until another is ticked."""
    by_source: dict[str, list[Tick]] = {}
    for tick in offered:
        by_source.setdefault(tick.source, []).append(tick)
    found = []
    for ticks in by_source.values():
        choices = [x for x in ticks if x.kind == "choice"]
        chosen = [x for x in choices if x.slug in ticked] or choices
        found += [Box(x, x == chosen[0]) for x in choices]
        found += [Box(x, x.slug in ticked) for x in ticks if x not in choices]
    return found
