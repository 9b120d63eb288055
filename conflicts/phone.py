"""Tonight as one player knows it. Every secret is gone before a template sees any of this."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet, Value

from characters.models import Character, Status
from chronicles.models import Member
from chronicles.prepared import Prepared, now
from conflicts import board, sight, waiting
from conflicts.account import Account
from conflicts.models import (
    Activation,
    Attention,
    Clash,
    Effect,
    Fighter,
    Piercing,
    Presence,
    Scene,
)
from conflicts.models.deeds import own_ids
from conflicts.models.effects import hidden_by
from conflicts.services.attention import may_end
from rulebook import rolls
from rulebook.catalogue import Power
from rulebook.dice import Part
from rulebook.natures import meets_in_scene
from rulebook.rules import Rules
from rulebook.sheet import known_powers

RECENT = 3
VERDICT_SHOWN = timedelta(minutes=10)


def powers(rules: Rules, character: Character) -> list[tuple[Power, list[Part]]]:
    """What they can use, with the pool of each."""
    own = known_powers(rules, character.sheet)
    own.sort(key=lambda power: (not power.discipline, power.discipline, power.level, power.name))
    return [(power, rolls.pool(rules, character.sheet, power)) for power in own]


@dataclass(frozen=True)
class Felt:
    effect: Effect
    user: Character | None
    target: Character | None
    is_own: bool  # the member's to end or reveal
    on_self: bool


def felt(member: Member, effect: Effect) -> Felt:
    user, target = sight.known_user(member, effect), sight.known(member, effect.target)
    own = effect.answers_to(member)
    return Felt(
        sight.with_known_end(member, effect), user, target, own, effect.user_id == effect.target_id
    )


@Prepared
def _characters(member: Member) -> QuerySet[Character]:
    return Character.objects.filter(player=member)


@Prepared
def _scenes(member: Member) -> QuerySet[Scene]:
    return Scene.objects.visible_to(member).open()


@Prepared
def _effects(member: Member) -> QuerySet[Effect]:
    return Effect.objects.known_to(member).select_related("user", "target")


@Prepared
def _pierced(member: Member) -> QuerySet[Effect]:
    pierced = Piercing.objects.filter(seer__player=member).values("effect")
    return Effect.objects.running().filter(pk__in=pierced).select_related("target")


@Prepared
def _hiding(member: Member) -> QuerySet[Effect]:
    return Effect.objects.filter(chronicle_id=member.chronicle_id).hiding().order_by()


@Prepared
def _attention(member: Member, *hidden: UUID) -> QuerySet[Attention]:
    return board.named(Attention.objects.visible_to(member, hidden))


@Prepared
def _requests(member: Member) -> QuerySet[Activation]:
    return Activation.objects.visible_to(member).pending().select_related("character")


@Prepared
def _recent(member: Member) -> QuerySet[Activation]:
    settled = [Activation.Status.DONE, Activation.Status.DECLINED]
    found = Activation.objects.visible_to(member).filter(status__in=settled)
    return found.select_related("character")[:RECENT]


@Prepared
def _clashes(member: Member) -> QuerySet[Clash]:
    since = Value(now()) - VERDICT_SHOWN  # in SQL, so that it moves with the clock
    news = Q(status=Clash.Status.DECIDED, ended_at__gt=since)
    return Clash.objects.visible_to(member).filter(news | Q(status=Clash.Status.WAITING))


def _scene(member: Member, scene: Scene, hidden: set[UUID]) -> dict[str, Any]:
    here = sight.company_now(member, scene.pk, *hidden)
    return {
        "scene": scene,
        "own": [x for x in here if x.is_played_by(member)],
        "others": [x for x in here if not x.is_played_by(member)],
        "fight": board.fight(member, scene, here),
    }


def _seen_through(
    veils: list[Effect], scenes: list[dict[str, Any]], hidden: set[UUID]
) -> list[Effect]:
    """To name a disguise, or one of two hiding powers, would say that its wearer is about."""
    here = {x.pk for scene in scenes for x in (*scene["own"], *scene["others"])}

    def is_in_view(pk: UUID) -> bool:
        return pk in here if scenes else pk not in hidden

    return [x for x in veils if is_in_view(x.target_id) or not meets_in_scene(x.natures)]


@Prepared
def _fights_left(member: Member) -> QuerySet[Fighter]:
    back = Presence.objects.filter(scene=OuterRef("combat__scene"), character=OuterRef("character"))
    own = Fighter.objects.filter(character__in=own_ids(member), character__status=Status.ACTIVE)
    return own.filter(~Exists(back), combat__ended_at=None).select_related(
        "combat__scene", "character"
    )


def phone(member: Member) -> tuple[dict[str, Any], datetime | None]:
    """Also says when the clock alone may next change it."""
    effects, veils, hiding = _effects(member), _pierced(member), _hiding(member)
    own = {x.pk: x for x in _characters(member)}
    people = board.people(member, [x for x in own.values() if x.is_active], effects).values()
    hidden = hidden_by((x for x in hiding if x not in veils), own)
    attention = _attention(member, *hidden)
    links = board.links(attention)
    requests, recent, clashes = _requests(member), _recent(member), _clashes(member)
    waiting.fill_in(member, requests + recent, clashes)
    scenes = [_scene(member, x, hidden) for x in _scenes(member)]
    seen_through = _seen_through(veils, scenes, hidden)
    context = {
        "people": [(x, powers(member.rules, x.character)) for x in people],
        "scenes": scenes,
        "fights_left": _fights_left(member),
        "effects": [felt(member, effect) for effect in effects],
        "pierced": [(x.name, sight.known(member, x.target)) for x in seen_through],
        "claims": [x for x in links if x.attention.asked_of_id in own],
        "links": [
            (x, may_end(member, x.attention)) for x in links if x.attention.asked_of_id not in own
        ],
        "requests": [Account(member, x) for x in requests],
        "recent": [Account(member, x) for x in recent],
        "clashes": clashes,
    }
    changes = [x.ended_at + VERDICT_SHOWN for x in clashes if x.ended_at]
    changes += filter(None, [board.next_change([*effects, *attention, *veils, *hiding])])
    return context, min(changes, default=None)


@Prepared
def _effects_on(member: Member, character_id: UUID) -> QuerySet[Effect]:
    on_her = Q(target=character_id) | Q(user=character_id, out_of_body=True)
    return Effect.objects.known_to(member).filter(on_her).select_related("user", "target")


def state_of(member: Member, character: Character) -> tuple[dict[str, Any], datetime | None]:
    """The part of a sheet that changes in play, and when the clock alone may next change it."""
    effects = _effects_on(member, character.pk)
    person = board.people(member, [character], effects)[character.pk]
    context = {"person": person, "effects": [felt(member, effect) for effect in effects]}
    return context, board.next_change(effects)
