"""Which power each contestant most likely means, whatever the order that they were added in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from uuid import UUID

from characters.models import Character
from conflicts.models import Effect
from conflicts.queries.options import powers_of
from rulebook.play.natures import is_veil, meets_in_scene, natures_of, opposes, opposing
from rulebook.rulesets.rules import Rules


@dataclass(frozen=True)
class Option:
    """A running effect, or a power that its user knows."""

    key: str
    name: str
    natures: Sequence[str]
    effect: Effect | None = None

    @property
    def victim(self) -> Character | None:
        effect = self.effect
        return effect.target if effect and effect.target_id != effect.user_id else None


def options(rules: Rules, character: Character, effects: Sequence[Effect]) -> list[Option]:
    borne = {x.power for x in effects if x.target_id == x.user_id}
    known = powers_of(rules, character) if character.is_active else []
    return [Option(str(x.pk), x.name, x.natures, x) for x in effects] + [
        Option(x.slug, x.name, natures_of(rules, x)) for x in known if x.slug not in borne
    ]


def _fit(one: Option, other: Option) -> tuple[bool, int]:
    """A sort key for two opposing powers: whether they have met, and how many are running."""
    at_work = [x for x in (one, other) if x.effect]
    on_one_victim = one.victim is not None and one.victim == other.victim
    in_one_scene = any(is_veil(x.natures) and meets_in_scene(x.natures) for x in at_work)
    return on_one_victim or in_one_scene, len(at_work)


def _alone(option: Option) -> tuple[bool, bool]:
    """A sort key. An effect on somebody else comes last, since it may be an unrelated secret."""
    return not option.victim, any(opposing(option.natures)) or is_veil(option.natures)


def guess(offered: Mapping[UUID, Sequence[Option]]) -> dict[UUID, Option]:
    """Picks the best opposing pair, then fits the rest. A user's own choice is its only option."""
    left = {pk: offered[pk] for pk in sorted(offered) if offered[pk]}
    pairs = [
        (one, mine, other, theirs)
        for one, other in combinations(left, 2)
        for mine, theirs in product(left[one], left[other])
        if opposes(mine.natures, theirs.natures)
    ]
    found: dict[UUID, Option] = {}
    for one, mine, other, theirs in sorted(pairs, key=lambda x: _fit(x[1], x[3]), reverse=True):
        if found.get(one, mine) == mine and found.get(other, theirs) == theirs:
            found |= {one: mine, other: theirs}
    return {pk: found.get(pk) or max(own, key=_alone) for pk, own in left.items()}
