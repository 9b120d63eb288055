"""A scene as a storyteller sees it, read in a fixed number of queries."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any
from uuid import UUID

from django.db.models import F, Prefetch, Q, QuerySet
from django.utils.translation import gettext_lazy

from characters.display import lineage
from characters.models import Character
from chronicles.models import Member
from conflicts.models import (
    Activation,
    Aim,
    Attention,
    Clash,
    Combat,
    Condition,
    Contestant,
    Effect,
    Piercing,
    Scene,
)
from conflicts.models.effects import How
from conflicts.wording import attention_text
from rulebook import bodies
from rulebook import combat as rule
from rulebook.trackers import Tracker

OBSCURED, OUT_OF_BODY = gettext_lazy("Obscured"), gettext_lazy("Out of body")
TRANSFORMED, MORTAL = gettext_lazy("Transformed"), gettext_lazy("Counts as mortal")
UNLISTED = gettext_lazy("Not listed to players")


@dataclass
class Person:
    character: Character
    lineage: str
    mortal: bool
    levels: dict[Tracker, int]
    conditions: list[Condition] = field(default_factory=list)
    effects: list[Effect] = field(default_factory=list)  # on them
    journey: Effect | None = None  # out of the body
    seen_by: list[str] = field(default_factory=list)  # those who have pierced their hiding

    @property
    def obscured(self) -> bool:
        return any(effect.obscuring for effect in self.effects)

    @property
    def transformed(self) -> bool:
        return any(effect.transformative for effect in self.effects)

    @property
    def hidden(self) -> bool:
        return self.obscured or bool(self.journey)

    @cached_property
    def badges(self) -> list[tuple[str, object]]:
        """Each with its tone."""
        states = (
            (self.obscured, "bad", OBSCURED),
            (self.journey, "bad", OUT_OF_BODY),
            (self.transformed, "bad", TRANSFORMED),
            (self.mortal, "", MORTAL),
            (not self.character.listed, "", UNLISTED),
        )
        shown: list[tuple[str, object]] = [(tone, name) for holds, tone, name in states if holds]
        return shown + [("warn", condition) for condition in self.conditions]

    @property
    def down(self) -> bool:
        return any(condition.slug in bodies.CANNOT_ACT for condition in self.conditions)


def people(member: Member, characters: Iterable[Character]) -> dict[UUID, Person]:
    """For characters whose sheets the member may read."""
    rules = member.rules
    found = {
        x.pk: Person(
            x, lineage(rules, x.sheet), bodies.counts_as_mortal(rules, x.sheet), x.levels(rules)
        )
        for x in characters
    }
    for condition in Condition.objects.standing().filter(character__in=list(found)):
        found[condition.character_id].conditions.append(condition)
    theirs = Q(target__in=list(found)) | Q(user__in=list(found), out_of_body=True)
    effects = Effect.objects.known_to(member).filter(theirs).annotate(user_name=F("user__name"))
    for effect in effects:
        if effect.target_id in found:
            found[effect.target_id].effects.append(effect)
        if effect.out_of_body and effect.user_id in found:
            found[effect.user_id].journey = effect
    if member.is_storyteller and (hiding := {x.pk: x.hides for x in effects if x.hides}):
        piercings = Piercing.objects.filter(effect__in=hiding).order_by("created_at")
        for effect_id, seer in piercings.values_list("effect", "seer__name"):
            for pk in hiding[effect_id] & found.keys():
                found[pk].seen_by.append(seer)
    return found


def next_change(things: Iterable[Effect | Attention]) -> datetime | None:
    return min((x.ends_at for x in things if x.ends_at), default=None)


@dataclass(frozen=True)
class Fight:
    now: rule.Count
    order: list[tuple[int, Character]]

    @property
    def acting(self) -> list[Character]:
        return [character for count, character in self.order if count == self.now.count]


def fight(member: Member, combat: Combat | None, seen: Iterable[Character]) -> Fight | None:
    """With only the fighters who are `seen`, and for a player only their counts."""
    if not combat:
        return None
    cast = {x.pk: x for x in seen}
    fighters = combat.fighters.values_list("initiative", "character")
    order = [(count, cast[pk]) for count, pk in fighters if pk in cast]
    if member.is_storyteller:
        return Fight(combat.now, order)
    return Fight(rule.as_seen(combat.now, {count for count, _ in order}), order) if order else None


def ended_on_this_count(combat: Combat, counts: Collection[int]) -> list[Effect]:
    previous = rule.before(combat.now, counts) if counts else None
    ended = combat.effects.filter(ended_how=How.COUNT).select_related("target")
    return [
        x for x in ended if x.last_count and not (previous and previous.has_reached(x.last_count))
    ]


@dataclass(frozen=True)
class Link:
    """Attention, in words. Several attacks by one character on another are one link."""

    attention: Attention
    text: str


def links(attention: Iterable[Attention]) -> list[Link]:
    alike: dict[tuple[Any, ...], list[Attention]] = defaultdict(list)
    for x in attention:
        alike[x.character_id, x.on_id, x.kind, x.asked_of_id].append(x)
    firsts = (min(same, key=lambda x: bool(x.secret_from_id)) for same in alike.values())
    return [Link(x, attention_text(x.who, x.whom, x.kind)) for x in firsts]  # type: ignore[attr-defined]


def named(attention: QuerySet[Attention]) -> Sequence[Attention]:
    return list(attention.annotate(who=F("character__name"), whom=F("on__name")))


def with_sides(member: Member, clashes: QuerySet[Clash]) -> QuerySet[Clash]:
    """Each clash gets `sides`: the contestants whom the member may see."""
    sides = Contestant.objects.visible_to(member).select_related("character")
    return clashes.prefetch_related(Prefetch("contestants", sides, "sides"))


def with_aims(activations: QuerySet[Activation]) -> QuerySet[Activation]:
    aims = Prefetch("aims", Aim.objects.select_related("target"))
    return activations.select_related("character").prefetch_related(aims)


def waiting(member: Member, scene: Scene | None = None) -> dict[str, Any]:
    """The requests and clashes that wait for a storyteller."""
    within = {"scene": scene} if scene else {}
    requests = Activation.objects.visible_to(member).pending().filter(**within)
    clashes = Clash.objects.visible_to(member).waiting().filter(**within)
    return {
        "requests": list(with_aims(requests.order_by("created_at", "id"))[:30]),
        "clashes": list(with_sides(member, clashes.order_by("created_at", "id"))[:30]),
    }
