"""The people, the fight and the attention that a board or a phone shows."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any
from uuid import UUID

from django.db.models import F, Q
from django.utils.translation import gettext, gettext_lazy

from characters.models import Character
from characters.queries.layout import blood_figures, lineage
from chronicles.models import Member
from conflicts.models import Activation, Attention, Combat, Condition, Effect, Fighter, Scene
from conflicts.models.effects import OVERDUE, EndReason
from conflicts.queries import loading, perception
from conflicts.queries.recent import RecentAct
from conflicts.queries.snapshot import Order, Snapshot
from conflicts.queries.states import (
    conditions_in,
    fighters_in,
    initiative_modifier,
    sees_as_a_player,
    state_in,
    states_of,
    true_counts,
)
from conflicts.queries.wording import attention_text
from rulebook.character import figures
from rulebook.character.in_force import in_force
from rulebook.character.state import State
from rulebook.character.trackers import Tracker
from rulebook.character.wounds import Wounds
from rulebook.core.dice import Part
from rulebook.play import bodies, harm
from rulebook.play import combat as rule
from rulebook.play.defending import DODGING
from rulebook.rulesets.rules import Rules

OBSCURED = gettext_lazy("Obscured")
OUT_OF_BODY = gettext_lazy("Out of body")
TRANSFORMED = gettext_lazy("Transformed")
MORTAL = gettext_lazy("Counts as mortal")
UNLISTED = gettext_lazy("Hidden from players")


@dataclass
class Person:
    rules: Rules
    character: Character
    state: State  # as whoever is looking may know it
    conditions: list[Condition] = field(default_factory=list)
    effects: list[Effect] = field(default_factory=list)  # on them
    journey: Effect | None = None  # out of the body
    seen_by: list[str] = field(default_factory=list)  # those who have pierced all that hides them
    fighting: bool = False

    @property
    def lineage(self) -> str:
        return lineage(self.rules, self.character.sheet)

    @property
    def mortal(self) -> bool:
        return bodies.counts_as_mortal(self.rules, self.character.sheet)

    @cached_property
    def health(self) -> list[Part]:
        return figures.health(self.rules, self.character.sheet, self.state)

    @property
    def initiative(self) -> list[Part]:
        return figures.initiative(self.rules, self.character.sheet, self.state)

    @property
    def blood(self) -> dict[str, str]:
        return blood_figures(self.rules, self.character.sheet, self.state)

    @cached_property
    def levels(self) -> dict[Tracker, int]:
        return self.character.levels(self.rules, figures.boxes(self.health))

    @cached_property
    def wounds(self) -> Wounds:
        return self.character.wounds(self.rules, figures.boxes(self.health))

    @property
    def can_rouse(self) -> bool:
        return not any(harm.check_rouse("", {x.slug: level for x, level in self.levels.items()}))

    @property
    def stains(self) -> int:
        return next((level for x, level in self.levels.items() if x.slug == "stains"), 0)

    @property
    def tally(self) -> int:
        return int(self.character.trackers.get("tally", 0))

    @cached_property
    def hindrance(self) -> str:
        """What her wounds do to her."""
        if not self.wounds.marks:
            return ""
        if (
            penalty := harm.penalty(in_force(self.rules, self.character.sheet, self.state))
        ) is None:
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
    def may_dodge(self) -> bool:
        return self.fighting and self.rules.ruleset.rolls_dice and not self.down

    @property
    def is_dodging(self) -> bool:
        return DODGING in self.state.conditions

    @property
    def down(self) -> bool:
        return not bodies.can_act(self.character.is_active, (x.slug for x in self.conditions))


def people_from(
    snapshot: Snapshot, member: Member, characters: Iterable[Character], effects: Iterable[Effect]
) -> dict[UUID, Person]:
    rules = member.rules
    known = sees_as_a_player(member)
    found = {x.pk: Person(rules, x, state_in(snapshot, rules, x, known)) for x in characters}
    for scene_id, order in snapshot.orders.items():
        for pk in found.keys() & order.counts.keys() & {*snapshot.present.get(scene_id, ())}:
            found[pk].fighting = True
    # Several powers may have given her one Condition.
    once = {(x.character_id, x.slug): x for x in conditions_in(snapshot, rules, known)}
    for condition in once.values():
        if condition.character_id in found:
            found[condition.character_id].conditions.append(condition)
    for effect in effects:
        if effect.target_id in found:
            found[effect.target_id].effects.append(effect)
        if effect.out_of_body and effect.user_id in found:
            found[effect.user_id].journey = effect
    return found


def _from_somebody(effect: Effect) -> Effect:
    """To be shown, and never saved."""
    effect = copy(effect)
    effect.user = Character(name=gettext("somebody"))
    return effect


def people_in(
    snapshot: Snapshot, member: Member, characters: Iterable[Character]
) -> dict[UUID, Person]:
    """For characters of its cast whose sheets the member may read."""
    effects = perception.effects(snapshot, member)
    if member.narration:
        effects = [x if x.user.is_open_to(member) else _from_somebody(x) for x in effects]
    found = people_from(snapshot, member, characters, effects)
    for person in found.values():
        if member.runs_scenes and person.hidden:
            person.seen_by = perception.seen_by(snapshot, member, person.character)
    return found


def people(
    member: Member, characters: Iterable[Character], effects: Iterable[Effect] = ()
) -> dict[UUID, Person]:
    """The same for a page that has no scene, with the effects that the member may know of."""
    characters = list(characters)
    standing = loading.load_states([x.pk for x in characters if x.is_open_to(member)])
    return people_from(standing, member, characters, effects)


@dataclass(frozen=True)
class Fight:
    combat_id: UUID
    now: rule.Count
    order: list[tuple[int, Character]]
    # The counts in this turn of those whose Initiative has changed in the course of it.
    shifted: Mapping[UUID, int] = field(default_factory=dict)

    @property
    def this_turn(self) -> list[tuple[int, Character]]:
        return [(self.shifted.get(x.pk, count), x) for count, x in self.order]

    @property
    def fighters(self) -> list[Character]:
        return [character for _count, character in self.order]

    @property
    def lines(self) -> list[str]:
        """What the combat buttons show: see `chronicles.core.shown`."""
        now = gettext("Turn %(turn)d, count %(count)d") % vars(self.now)
        return [now, *(f"{count} {character}" for count, character in self.order)]

    def acting_counts(self, unable: Collection[UUID]) -> set[int]:
        return rule.acting_counts([(count, x.pk not in unable) for count, x in self.this_turn])

    @cached_property
    def acting(self) -> list[Character]:
        return [character for count, character in self.this_turn if count == self.now.count]


def shifts(
    now: rule.Count, order: Iterable[tuple[int, Character]], acts_on: Mapping[UUID, int | None]
) -> dict[UUID, int]:
    found = {}
    for initiative, fighter in order:
        count = rule.count_this_turn(now, initiative, acts_on.get(fighter.pk))
        if count != initiative:
            found[fighter.pk] = count
    return found


def _count(snapshot: Snapshot, member: Member, order: Order, fighter: Character) -> int:
    """A player's own leaves out what is a secret from her."""
    known = sees_as_a_player(member) and fighter.is_played_by(member)
    state = state_in(snapshot, member.rules, fighter, known)
    return order.counts[fighter.pk] + initiative_modifier(member.rules, fighter, state)


def _is_misled(snapshot: Snapshot, member: Member, fighter: Character) -> bool:
    """Whether the member plays her, and does not know her true Initiative."""
    if not (sees_as_a_player(member) and fighter.is_played_by(member)):
        return False
    states = (state_in(snapshot, member.rules, fighter, known) for known in (True, False))
    return len({initiative_modifier(member.rules, fighter, state) for state in states}) > 1


def _fight(
    snapshot: Snapshot, member: Member, order: Order, seen: Collection[Character]
) -> Fight | None:
    """With only the fighters who are `seen`, and for a player only their counts."""
    by_id = {x.pk: x for x in seen}
    fighting = [by_id[pk] for pk in order.counts if pk in by_id]
    fighters = [(_count(snapshot, member, order, x), x) for x in fighting]
    fighters.sort(key=lambda pair: -pair[0])
    # Where she truly acts would give away a secret modifier.
    plain = [(n, x) for n, x in fighters if not _is_misled(snapshot, member, x)]
    whole = Fight(order.combat_id, order.now, fighters, shifts(order.now, plain, order.acts_on))
    if member.runs_scenes:
        return whole
    return as_seen(whole, unable_among(seen, snapshot.conditions)) if fighters else None


def fight_in(snapshot: Snapshot, member: Member, scene_id: UUID) -> Fight | None:
    if scene_id not in snapshot.orders:
        return None
    seen = perception.present(snapshot, member, scene_id)
    return _fight(snapshot, member, snapshot.orders[scene_id], seen)


def fights(member: Member, seen: Mapping[UUID, Iterable[Character]]) -> dict[UUID, Fight]:
    """By scene, for a caller that has no snapshot of them."""
    orders = loading.orders(Q(scene__in=list(seen)))
    here = {scene: list(seen[scene]) for scene in orders}
    standing = loading.load_states([x.pk for characters in here.values() for x in characters])
    found = {scene: _fight(standing, member, order, here[scene]) for scene, order in orders.items()}
    return {scene: each for scene, each in found.items() if each}


def unable_among(characters: Iterable[Character], conditions: Iterable[Condition]) -> set[UUID]:
    held = defaultdict(list)
    for condition in conditions:
        held[condition.character_id].append(condition.slug)
    return {x.pk for x in characters if not bodies.can_act(x.is_active, held[x.pk])}


def unable_to_act(fighters: Collection[Character]) -> set[UUID]:
    return unable_among(fighters, Condition.objects.current().filter(character__in=fighters))


def as_seen(fight: Fight, unable: Collection[UUID]) -> Fight:
    """For one who knows of no fighters but those in its order.

    A shifted count may be a hidden fighter's, so she learns only who is acting out of place.
    """
    plain = replace(fight, shifted={})
    now = rule.as_seen(fight.now, plain.acting_counts(unable))
    acting = set(fight.acting)
    early = {x.pk: now.count for count, x in fight.order if x in acting and count > now.count}
    return replace(fight, now=now, shifted=early)


def true_fight(
    rules: Rules, combat: Combat, fighters: Collection[Fighter], states: Mapping[UUID, State]
) -> Fight:
    """With those who are hidden, or have left its scene."""
    order = [(count, x) for x, count in true_counts(rules, fighters, states).items()]
    acts_on = {x.character_id: x.acts_on for x in fighters}
    return Fight(combat.pk, combat.now, order, shifts(combat.now, order, acts_on))


def whole_fight(rules: Rules, combat: Combat) -> Fight:
    """The `true_fight` of a combat as it stands."""
    fighters = fighters_in(combat.pk)
    return true_fight(rules, combat, fighters, states_of(rules, [x.character for x in fighters]))


def fight(member: Member, scene: Scene, seen: Iterable[Character]) -> Fight | None:
    return fights(member, {scene.pk: seen}).get(scene.pk)


def acted(fight: Fight, recent: Iterable[RecentAct]) -> set[UUID]:
    """Those whose count has passed, or who have gone for somebody this turn."""
    now = (Activation.Status.DONE, fight.combat_id, fight.now.turn)
    struck = [
        x.character_id for x in recent if x.is_aimed and (x.status, x.combat_id, x.turn) == now
    ]
    return {*struck, *(x.pk for count, x in fight.this_turn if count > fight.now.count)}


def ended_on_this_count(member: Member, fight: Fight, counts: Collection[int]) -> list[Effect]:
    previous = rule.before(fight.now, counts) if counts else None
    ended = Effect.objects.visible_to(member).filter(
        Q(ended_how=EndReason.COUNT) | OVERDUE, combat=fight.combat_id
    )
    return [
        x
        for x in ended.annotate(target_name=F("target__name"))
        if not (previous and previous.has_reached(x.last_count or rule.Count(0, 0)))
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
    return [Link(x, attention_text(x.character, x.on, x.kind)) for x in firsts]


def board(snapshot: Snapshot, member: Member, scene_id: UUID) -> dict[str, Any]:
    """What a storyteller or its narrator sees of a scene."""
    here = people_in(snapshot, member, snapshot.present_in(scene_id))
    attention = links(x for x in perception.attention(snapshot, member) if x.scene_id == scene_id)
    combat = fight_in(snapshot, member, scene_id)
    counts = {x.pk: count for count, x in combat.order} if combat else {}
    return {
        "people": list(here.values()),
        "claims": [x for x in attention if x.attention.asked_of_id],
        "links": [x for x in attention if not x.attention.asked_of_id],
        "fight": combat,
        "acting": set(combat.acting if combat else ()),
        "cast": [(counts.get(pk), here[pk]) for pk in dict.fromkeys([*counts, *here])],
    }
