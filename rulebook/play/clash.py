"""The Clash of Wills: pools, Willpower, and rolling until one contestant leads."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from random import Random
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from rulebook.character.sheet import Sheet, is_trait, trait_name
from rulebook.core.dice import WILLPOWER_DICE, Part, Roll, roll
from rulebook.core.refusals import Refusal, refuse
from rulebook.core.value import Value
from rulebook.core.words import _
from rulebook.play import durations
from rulebook.rulesets import describe
from rulebook.rulesets.catalogue import Power
from rulebook.rulesets.rules import Rules

MAX_CONTESTANTS = 20
MAX_DICE = 60
RESISTANCES = ("attribute:resolve", "attribute:stamina", "attribute:composure")


class Basis(Value):
    """What a power outside the catalogue rolls."""

    dots: Annotated[int, Field(ge=0, le=10)] | None = None
    trait: Annotated[str, Field(min_length=1, max_length=80)] | None = None
    resistance: Literal[True] | None = None

    @model_validator(mode="after")
    def is_one_thing(self) -> Self:
        if len(self.model_dump(exclude_none=True)) != 1:
            raise ValueError(_("Give exactly one of dots, trait and resistance."))
        return self


def find_trait(rules: Rules, sheet: Sheet, slug: str) -> str | None:
    """An Attribute, Skill or Discipline, or anything else that this sheet rates."""
    listed = (f"attribute:{slug}", f"skill:{slug}", f"discipline:{slug}")
    rated = (trait for trait in sheet.traits if trait.rpartition(":")[2] == slug)
    return next((trait for trait in chain(listed, rated) if is_trait(rules, trait)), None)


def rated(rules: Rules, sheet: Sheet, trait: str) -> Part:
    return Part(trait_name(rules, trait, sheet.creature), sheet.rating(trait))


def potency(rules: Rules, sheet: Sheet) -> list[Part]:
    """Blood Potency or its equivalent. A mortal has none."""
    return [rated(rules, sheet, "potency")] if rules.creatures[sheet.creature].potency else []


def base_pool(rules: Rules, sheet: Sheet, source: Power | Basis) -> list[Part]:
    """Potency, and the best of the ratings that the power may go by."""
    if isinstance(source, Power):
        choices = source.prerequisite_dots if source.kind == "devotion" else ()
        slugs = [x.discipline for choice in choices for x in choice] or [source.discipline or ""]
        slugs += [source.amalgam.discipline] if source.amalgam else []
        traits: Sequence[str] = [f"discipline:{slug}" for slug in slugs]
    elif source.dots is not None:
        return [*potency(rules, sheet), Part(_("Dots"), source.dots)]
    elif source.trait:
        traits = [find_trait(rules, sheet, source.trait) or source.trait]
    else:
        traits = RESISTANCES
    return [*potency(rules, sheet), rated(rules, sheet, max(traits, key=sheet.rating))]


def bonuses(duration: str, willpower: bool = False) -> list[Part]:
    parts = []
    if dice := durations.clash_dice(duration):
        parts.append(Part(describe.duration(duration).capitalize(), dice))
    if willpower:
        parts.append(Part(_("Willpower"), WILLPOWER_DICE))
    return parts


def willpower_refusals(name: str, left: int, present: bool, aware: bool) -> Iterator[Refusal]:
    if not present:
        message = _("%(name)s is not physically present. Leave out their Willpower.")
        yield refuse("not-present", message, name=name)
    if not aware:
        message = _("%(name)s is not aware of the clash. Leave out their Willpower.")
        yield refuse("not-aware", message, name=name)
    if left < 1:
        message = _("%(name)s has no Willpower left. Roll without it.")
        yield refuse("no-willpower", message, name=name)


def leaders(rolls: Sequence[Sequence[Roll]]) -> list[int]:
    """Given each contestant's rolls so far, the places of those who are still in the lead."""
    rounds = max(map(len, rolls))
    last = {who: own[-1].successes for who, own in enumerate(rolls) if own and len(own) == rounds}
    return [who for who in last if last[who] == max(last.values())] or list(range(len(rolls)))


def with_round(rolls: Sequence[Sequence[Roll]], new: Mapping[int, Roll]) -> list[list[Roll]]:
    return [[*own, new[who]] if who in new else [*own] for who, own in enumerate(rolls)]


def roll_off(
    pools: Sequence[int], source: Random, so_far: Sequence[Sequence[Roll]] = ()
) -> list[list[Roll]]:
    """Rolls until one contestant leads. Only those tied for the lead roll again."""
    rolls = with_round(so_far or [[] for _pool in pools], {})
    while len(tied := leaders(rolls)) > 1:
        rolls = with_round(rolls, {who: roll(pools[who], source) for who in tied})
    return rolls
