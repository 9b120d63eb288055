"""Tonight as one player knows it. Every secret is gone before a template sees any of this."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, NamedTuple, TypeVar, cast
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils import timezone

from characters.models import Character, Memory
from chronicles.models import Member
from conflicts.models import (
    Activation,
    Aim,
    Attention,
    Challenge,
    Clash,
    Effect,
    Fighter,
    Item,
    Piercing,
    Scene,
)
from conflicts.models.effects import HIDING, hidden_by
from conflicts.models.scenes import players_key
from conflicts.queries import board, parties, sight, waiting
from conflicts.queries.panels import PanelData
from conflicts.queries.reports import ActivationReport, ChallengeReport
from rulebook.character.sheet import known_powers
from rulebook.core.dice import Part
from rulebook.play import rolls
from rulebook.play.natures import meets_in_scene
from rulebook.play.pools import Pool, State
from rulebook.play.using import Choices
from rulebook.rulesets.catalogue import Power
from rulebook.rulesets.rules import Rules

R = TypeVar("R", Activation, Challenge)
RECENT = 3
VERDICT_SHOWN = timedelta(minutes=10)


def powers(
    rules: Rules, character: Character, state: State | None = None
) -> list[tuple[Power, list[Part]]]:
    """What they can use, with the pool of each."""
    own = known_powers(rules, character.sheet)
    own.sort(key=lambda power: (not power.discipline, power.discipline, power.level, power.name))
    sheet, state = character.sheet, state or State()
    return [(x, rolls.own_pool(rules, sheet, state, x, Choices()).parts) for x in own]


@dataclass(frozen=True)
class KnownEffect:
    effect: Effect
    user: Character | None
    target: Character | None
    is_own: bool  # the member's to end or reveal
    on_self: bool


def known_effect(member: Member, effect: Effect) -> KnownEffect:
    user, target = sight.known_user(member, effect), sight.known(member, effect.target)
    own = effect.answers_to(member)
    return KnownEffect(
        sight.with_known_end(member, effect), user, target, own, effect.user_id == effect.target_id
    )


def _scene(member: Member, scene: Scene, hidden: set[UUID], fighting: bool) -> dict[str, Any]:
    here = list(sight.on_phone(member, scene.pk, hidden))
    return {
        "scene": scene,
        "own": [x for x in here if x.is_played_by(member)],
        "others": [x for x in here if not x.is_played_by(member)],
        "fight": board.fight(member, scene, here) if fighting else None,
    }


def _seen_through(
    veils: list[Effect], scenes: list[dict[str, Any]], hidden: set[UUID]
) -> list[Effect]:
    """Only for targets in view: naming the effect would reveal that its target is nearby."""
    here = {x.pk for scene in scenes for x in (*scene["own"], *scene["others"])}

    def is_in_view(pk: UUID) -> bool:
        return pk in here if scenes else pk not in hidden

    return [x for x in veils if is_in_view(x.target_id) or not meets_in_scene(x.natures)]


def _open_scenes(characters: Collection[UUID]) -> QuerySet[Scene]:
    return Scene.objects.open().filter(presences__character__in=characters)


def _fighters(scenes: Collection[UUID], characters: Collection[UUID]) -> QuerySet[Any, Any]:
    theirs = Q(combat__scene__in=scenes) | Q(character__in=characters)
    running = Fighter.objects.filter(theirs, combat__ended_at=None)
    return running.values("id", "combat__scene", "character")


def _scenes(
    member: Member, active: Collection[UUID], hidden: set[UUID]
) -> tuple[list[dict[str, Any]], list[Fighter]]:
    """The member's open scenes, and their places in the fights of scenes that they have left."""
    scenes = {x.pk: x for x in _open_scenes(active)}
    fighters = {(s, c): pk for pk, s, c in map(dict.values, _fighters(scenes, active))}
    fighting = {scene for scene, _character in fighters}
    found = [_scene(member, x, hidden, pk in fighting) for pk, x in scenes.items()]
    here = {(each["scene"].pk, x.pk) for each in found for x in each["own"]}
    left = [pk for place, pk in fighters.items() if place[1] in active and place not in here]
    if not left:
        return found, []
    places = Fighter.objects.filter(pk__in=left).select_related("combat__scene", "character")
    return found, list(places)


def _hiding_or(member: Member, pierced: Collection[UUID]) -> QuerySet[Effect]:
    running = Effect.objects.running().filter(chronicle=member.chronicle_id)
    return running.filter(Q(pk__in=pierced) | HIDING).order_by("-began_at", "id")


def _pierced_and_hiding(member: Member, own: Collection[UUID]) -> tuple[list[Effect], list[Effect]]:
    """The effects that the member's characters see through, and the others that hide somebody."""
    pierced = own and {*Piercing.objects.filter(seer__in=own).values_list("effect", flat=True)}
    found = _hiding_or(member, pierced)
    return [x for x in found if x.pk in pierced], [x for x in found if x.pk not in pierced]


def _attach(effects: list[Effect], loaded: Iterable[Character]) -> None:
    """Gives effects their user and target, reading only the characters that are not loaded."""
    cast = {x.pk: x for x in loaded}
    if missing := {pk for x in effects for pk in (x.user_id, x.target_id)} - cast.keys():
        cast |= Character.objects.in_bulk(missing)
    for effect in effects:
        effect.user, effect.target = cast[effect.user_id], cast[effect.target_id]


def _pending_or_recent(known: Any) -> QuerySet[Any]:
    """Of the `known` requests or proposals."""
    settled = known.filter(status__in=[Activation.Status.DONE, Activation.Status.DECLINED])
    wanted, every = settled.values("pk")[:RECENT], known.model.objects.all()
    # With OR in place of a union, PostgreSQL walks the chronicle's whole history.
    both = (known.pending(), every.filter(pk__in=wanted))
    one, other = (x.order_by().values("pk") for x in both)
    wanted = one.union(other, all=True)
    return cast(QuerySet[Any], every.filter(pk__in=wanted))


def _uses(member: Member) -> QuerySet[Activation]:
    found = _pending_or_recent(Activation.objects.visible_to(member))
    return (
        Activation.objects.filter(pk__in=found.values("pk"))
        .as_believed_by(member)
        .select_related("character")
    )


def _aims(uses: list[UUID]) -> QuerySet[Aim]:
    return Aim.objects.filter(activation__in=uses).select_related("target")


def _challenges(member: Member) -> QuerySet[Challenge]:
    return _pending_or_recent(Challenge.objects.visible_to(member)).select_related(
        "character", "target", "scene"
    )


def _pending_and_others(found: list[R]) -> tuple[list[R], list[R]]:
    undecided = [x for x in found if x.status == waiting.PENDING]
    return undecided, [x for x in found if x not in undecided]


def _just_answered(found: list[R], own: Collection[UUID], since: datetime) -> list[R]:
    """Her own requests or proposals, whose cards would otherwise just vanish."""
    return [x for x in found if x.character_id in own and x.answered_at and x.answered_at > since]


def _clashes(member: Member, since: datetime) -> QuerySet[Clash]:
    decided = Q(status=Clash.Status.DECIDED, ended_at__gt=since)
    return Clash.objects.visible_to(member).filter(decided | Q(status=Clash.Status.WAITING))


def _own(member: Member) -> QuerySet[Character]:
    return member.characters.all()


def _effects(member: Member) -> QuerySet[Effect]:
    return Effect.objects.known_to(member)


def _attention(member: Member, hidden: Collection[UUID]) -> QuerySet[Attention]:
    return board.named(Attention.objects.visible_to(member, hidden))


class OwnSide(NamedTuple):
    person: board.Person
    powers: list[tuple[Power, list[Part]]]
    pools: list[tuple[str, Pool]]
    items: list[Item]


def _own_side(rules: Rules, person: board.Person, items: Iterable[Item]) -> OwnSide:
    character = person.character
    held = [x for x in items if x.holder_id == character.pk]
    state = parties.state_from(rules, character, person.conditions, person.effects, held)
    pools = parties.common_pools(rules, parties.party(character, state), held)
    return OwnSide(person, powers(rules, character, state), pools, held)


def phone(member: Member) -> PanelData:
    own = {x.pk: x for x in _own(member)}
    active = {pk: x for pk, x in own.items() if x.is_active}
    member.character_ids = list(own)
    since = timezone.now() - VERDICT_SHOWN
    effects = list(_effects(member))
    veils, hiding = _pierced_and_hiding(member, own)
    hidden = hidden_by(hiding, own)
    attention = _attention(member, hidden)
    links = board.links(attention)
    clashes = list(waiting.with_sides(member, _clashes(member, since)))
    aims = defaultdict(list)
    uses = list(_uses(member))
    for aim in _aims([x.pk for x in uses]):
        aims[aim.activation_id].append(aim)
    requests, recent = _pending_and_others(uses)
    proposals, challenges = _pending_and_others(list(_challenges(member)))
    scenes, fights_left = _scenes(member, active, hidden)
    _attach(effects + veils, [*(x for each in scenes for x in each["others"]), *own.values()])
    people = board.people(member, active.values(), effects).values()
    altered = veils and {*Memory.objects.of(member).values_list("about", flat=True)}
    pierced = _seen_through([x for x in veils if x.pk not in altered], scenes, hidden)
    held = [x for x in links if x.attention.asked_of_id not in own]
    items = Item.objects.filter(holder__in=active)
    ruled, answered = _just_answered(recent, own, since), _just_answered(challenges, own, since)
    context = {
        "people": [_own_side(member.rules, x, items) for x in people],
        "proposals": proposals,
        "rulings": [ActivationReport(member, x, aims[x.pk]) for x in ruled],
        "answers": [ChallengeReport(member, x) for x in answered],
        "challenges": [ChallengeReport(member, x) for x in challenges],
        "scenes": scenes,
        "fights_left": fights_left,
        "effects": [known_effect(member, effect) for effect in effects],
        "pierced": [(x.name, sight.known(member, x.target)) for x in pierced],
        "claims": [x for x in links if x not in held],
        "links": [(x, x.attention.may_be_ended_by(member)) for x in held],
        "requests": [ActivationReport(member, x, aims[x.pk]) for x in requests],
        "recent": [ActivationReport(member, x, aims[x.pk]) for x in recent],
        "clashes": clashes,
    }
    changes = [x.ended_at + VERDICT_SHOWN for x in clashes if x.ended_at]
    times = [x.answered_at for x in ruled] + [x.answered_at for x in answered]
    changes += [at + VERDICT_SHOWN for at in times if at]
    changes += filter(None, [board.next_change([*effects, *attention, *veils, *hiding])])
    places = [x["scene"].pk for x in scenes] + [x.combat.scene_id for x in fights_left]
    places += [x.scene_id for x in proposals]
    watches = [
        *(
            x.pk
            for x in (member, *own.values(), *requests, *recent, *clashes, *proposals, *challenges)
        ),
        *(x.target_id for x in veils),
        *map(players_key, places + [x.scene_id for x in requests]),
    ]
    return PanelData(context, min(changes, default=None), watches)


def _affecting(member: Member, character: UUID) -> QuerySet[Effect]:
    return Effect.objects.known_to(member).filter(
        Q(target=character) | Q(user=character, out_of_body=True)
    )


def state_of(member: Member, character: Character) -> PanelData:
    """The part of a sheet that changes in play."""
    effects = list(_affecting(member, character.pk))
    _attach(effects, [character])
    person = board.people(member, [character], effects)[character.pk]
    context = {"person": person, "effects": [known_effect(member, effect) for effect in effects]}
    return PanelData(context, board.next_change(effects), [x.pk for x in (character, *effects)])
