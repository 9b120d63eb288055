"""A scene as a storyteller sees it, read in a fixed number of queries."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import Any
from uuid import UUID

from django.db.models import Exists, F, OuterRef, Q, QuerySet, Value
from django.utils.translation import gettext, gettext_lazy

from characters.models import Character
from characters.queries.layout import lineage
from chronicles.models import Member
from conflicts.models import (
    Activation,
    Attention,
    Challenge,
    Combat,
    Condition,
    Effect,
    Piercing,
    Presence,
    Scene,
)
from conflicts.models.effects import OVERDUE, EndReason
from conflicts.queries.wording import attention_text
from rulebook.character.trackers import Tracker
from rulebook.character.wounds import Wounds
from rulebook.play import bodies, harm
from rulebook.play import combat as rule
from rulebook.rulesets.rules import Rules

OBSCURED, OUT_OF_BODY = gettext_lazy("Obscured"), gettext_lazy("Out of body")
TRANSFORMED, MORTAL = gettext_lazy("Transformed"), gettext_lazy("Counts as mortal")
UNLISTED = gettext_lazy("Unlisted")


@dataclass
class Person:
    rules: Rules
    character: Character
    conditions: list[Condition] = field(default_factory=list)
    effects: list[Effect] = field(default_factory=list)  # on them
    journey: Effect | None = None  # out of the body
    seen_by: list[str] = field(default_factory=list)  # those who have pierced all that hides them

    @property
    def lineage(self) -> str:
        return lineage(self.rules, self.character.sheet)

    @property
    def mortal(self) -> bool:
        return bodies.counts_as_mortal(self.rules, self.character.sheet)

    @cached_property
    def levels(self) -> dict[Tracker, int]:
        return self.character.levels(self.rules)

    @cached_property
    def wounds(self) -> Wounds:
        return self.character.wounds(self.rules)

    @property
    def stains(self) -> int:
        return next((level for x, level in self.levels.items() if x.slug == "stains"), 0)

    @property
    def tally(self) -> int:
        return int(self.character.trackers.get("tally", 0))

    @property
    def hindrance(self) -> str:
        """What her wounds do to her."""
        if (penalty := harm.penalty(self.rules, self.wounds)) is None:
            return ""
        return gettext("Wounds −%d") % -penalty if penalty else gettext("Injured")

    @property
    def may_be_dying(self) -> bool:
        sheet = self.character.sheet
        return self.character.is_active and harm.may_be_dying(self.rules, sheet, self.wounds)

    @property
    def has_left_play(self) -> bool:
        return not (self.character.is_active or self.character.is_unapproved)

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
            (self.hindrance, "bad", self.hindrance),
            (self.mortal, "", MORTAL),
            (not self.character.listed, "", UNLISTED),
        )
        shown: list[tuple[str, object]] = [(tone, name) for holds, tone, name in states if holds]
        if not self.character.is_active:
            shown.append(("bad", self.character.get_status_display()))
        return shown + [("warn", x) for x in self.conditions if x.slug != bodies.DEAD]

    @property
    def down(self) -> bool:
        return not bodies.can_act(self.character.is_active, (x.slug for x in self.conditions))


def effects_in(scene_id: UUID) -> QuerySet[Effect]:
    """Those on anybody there, and those that have anybody there out of their body."""
    here = Presence.objects.filter(scene=scene_id).values("character")
    found = Effect.objects.in_force().filter(
        Q(target__in=here) | Q(user__in=here, out_of_body=True)
    )
    return found.annotate(user_name=F("user__name"))


def people(
    member: Member, characters: Iterable[Character], effects: Collection[Effect]
) -> dict[UUID, Person]:
    """For characters whose sheets the member may read, and effects that they may know of."""
    found = {x.pk: Person(member.rules, x) for x in characters}
    for condition in Condition.objects.visible_to(member).current().filter(character__in=found):
        found[condition.character_id].conditions.append(condition)
    for effect in effects:
        if effect.target_id in found:
            found[effect.target_id].effects.append(effect)
        if effect.out_of_body and effect.user_id in found:
            found[effect.user_id].journey = effect
    if member.is_storyteller and (hiding := {x.pk: x.hides for x in effects if x.hides}):
        seers: dict[UUID, set[tuple[str, UUID]]] = defaultdict(set)
        piercings = Piercing.objects.filter(effect__in=hiding)
        for effect_id, name, seer in piercings.values_list("effect", "seer__name", "seer"):
            seers[effect_id].add((name, seer))
        for pk, person in found.items():
            if each := [seers[effect_id] for effect_id, hides in hiding.items() if pk in hides]:
                person.seen_by = [name for name, _seer in sorted(set.intersection(*each))]
    return found


def next_change(things: Iterable[Effect | Attention]) -> datetime | None:
    """A belief leaves the panel when the effect that it replaced runs out."""
    ends = (getattr(x, "replaced", {}).get("ends_at", x.ends_at) for x in things)
    return min(filter(None, ends), default=None)


@dataclass(frozen=True)
class Fight:
    combat_id: UUID
    now: rule.Count
    order: list[tuple[int, Character]]
    struck: set[UUID] = field(default_factory=set)  # for staff: who went for somebody this turn

    @property
    def fighters(self) -> list[Character]:
        return [character for _count, character in self.order]

    @property
    def lines(self) -> list[str]:
        """What the combat buttons show: see `chronicles.core.shown`."""
        now = gettext("Turn %(turn)d, count %(count)d") % vars(self.now)
        return [now, *(f"{count} {character}" for count, character in self.order)]

    @property
    def acted(self) -> set[UUID]:
        return self.struck | {x.pk for count, x in self.order if count > self.now.count}

    def acting_counts(self, unable: Collection[UUID]) -> set[int]:
        return rule.acting_counts([(count, x.pk not in unable) for count, x in self.order])

    @property
    def acting(self) -> list[Character]:
        return [character for count, character in self.order if count == self.now.count]


def _struck() -> Any:
    """Whether a combat's fighter has made a challenge or used a power on somebody this turn."""
    hers = Q(
        combat=OuterRef("pk"), turn=OuterRef("turn"), character=OuterRef("fighters__character")
    )
    hers &= Q(status=Activation.Status.DONE)
    challenged = Challenge.objects.filter(hers, target__isnull=False)
    return Exists(challenged) | Exists(Activation.objects.filter(hers, aims__isnull=False))


def fights(member: Member, seen: Mapping[UUID, Iterable[Character]]) -> dict[UUID, Fight]:
    """By scene, with only the fighters who are `seen` there, and for a player only their counts."""
    cast = {(scene, x.pk): x for scene, here in seen.items() for x in here}
    found: dict[UUID, Fight] = {}
    running = Combat.objects.filter(scene__in=list(seen), ended_at=None)
    marked = running.annotate(struck=_struck() if member.is_storyteller else Value(False))
    rows = marked.order_by("-fighters__initiative", "fighters__place").values_list(
        "scene", "id", "turn", "count", "fighters__initiative", "fighters__character", "struck"
    )
    for scene, combat, turn, count, initiative, pk, struck in rows:
        each = found.setdefault(scene, Fight(combat, rule.Count(turn, count), []))
        each.struck.update([pk] * struck)
        if (scene, pk) in cast:
            each.order.append((initiative, cast[scene, pk]))
    if member.is_storyteller or not found:
        return found
    unable = unable_to_act([x for each in found.values() for x in each.fighters])
    return {scene: as_seen(x, unable) for scene, x in found.items() if x.order}


def unable_to_act(fighters: Collection[Character]) -> set[UUID]:
    held = defaultdict(list)
    current = Condition.objects.current().filter(character__in=fighters)
    for pk, slug in current.values_list("character", "slug"):
        held[pk].append(slug)
    return {x.pk for x in fighters if not bodies.can_act(x.is_active, held[x.pk])}


def as_seen(fight: Fight, unable: Collection[UUID]) -> Fight:
    """For one who knows of no fighters but those in its order."""
    return replace(fight, now=rule.as_seen(fight.now, fight.acting_counts(unable)))


def fight(member: Member, scene: Scene, seen: Iterable[Character]) -> Fight | None:
    return fights(member, {scene.pk: seen}).get(scene.pk)


def ended_on_this_count(fight: Fight, counts: Collection[int]) -> list[tuple[str, str]]:
    """The names of each effect and its target."""
    previous = rule.before(fight.now, counts) if counts else None
    ended = Effect.objects.filter(Q(ended_how=EndReason.COUNT) | OVERDUE, combat=fight.combat_id)
    return [
        (name, target)
        for name, target, *end in ended.values_list(
            "name", "target__name", "ends_turn", "ends_count"
        )
        if not (previous and previous.has_reached(rule.Count(*(n or 0 for n in end))))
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


def named(attention: QuerySet[Attention]) -> QuerySet[Attention]:
    return attention.annotate(who=F("character__name"), whom=F("on__name"))
