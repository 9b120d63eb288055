"""Tonight as one player knows it. Every secret is gone before a template sees any of this."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.db.models import Q
from django.utils import timezone

from characters.models import Character
from chronicles.models import Member
from conflicts import board, sight
from conflicts.account import Account
from conflicts.models import Activation, Attention, Clash, Effect, Piercing, Scene
from conflicts.models.effects import hidden_by
from conflicts.services.attention import may_end
from rulebook import rolls
from rulebook.catalogue import Power
from rulebook.dice import Part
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
    return Felt(effect, user, target, own, effect.user_id == effect.target_id)


def _scene(member: Member, scene: Scene, hidden: set[UUID]) -> dict[str, Any]:
    here = list(sight.company(member, scene, hidden))
    return {
        "scene": scene,
        "own": [x for x in here if x.is_played_by(member)],
        "others": [x for x in here if not x.is_played_by(member)],
        "fight": board.fight(member, scene, here),
    }


def _clashes(member: Member) -> list[Clash]:
    news = Q(status=Clash.Status.DECIDED, ended_at__gt=timezone.now() - VERDICT_SHOWN)
    found = Clash.objects.visible_to(member).filter(news | Q(status=Clash.Status.WAITING))
    return list(board.with_sides(member, found))


def phone(member: Member) -> tuple[dict[str, Any], datetime | None]:
    """Also says when the clock alone may next change it."""
    effects = list(Effect.objects.known_to(member).select_related("user", "target"))
    own = {x.pk: x for x in member.characters.all()}
    people = board.people(member, [x for x in own.values() if x.is_active], effects).values()
    pierced = Piercing.objects.filter(seer__in=list(own)).values_list("effect", flat=True)
    veils = (
        list(Effect.objects.running().filter(pk__in=pierced).select_related("target"))
        if pierced
        else []
    )
    hiding = list(Effect.objects.filter(chronicle_id=member.chronicle_id).hiding().order_by())
    hidden = hidden_by((x for x in hiding if x not in veils), own)
    attention = board.named(Attention.objects.visible_to(member, hidden))
    links = board.links(attention)

    uses = Activation.objects.visible_to(member)
    settled = uses.filter(status__in=[Activation.Status.DONE, Activation.Status.DECLINED])
    clashes = _clashes(member)
    context = {
        "people": [(x, powers(member.rules, x.character)) for x in people],
        "scenes": [_scene(member, x, hidden) for x in Scene.objects.visible_to(member).open()],
        "effects": [felt(member, effect) for effect in effects],
        "pierced": [(x.name, sight.known(member, x.target)) for x in veils],
        "claims": [x for x in links if x.attention.asked_of_id in own],
        "links": [
            (x, may_end(member, x.attention)) for x in links if x.attention.asked_of_id not in own
        ],
        "requests": [Account(member, x) for x in board.with_aims(uses.pending())],
        "recent": [Account(member, x) for x in board.with_aims(settled)[:RECENT]],
        "clashes": clashes,
    }
    changes = [x.ended_at + VERDICT_SHOWN for x in clashes if x.ended_at]
    changes += filter(None, [board.next_change([*effects, *attention, *veils, *hiding])])
    return context, min(changes, default=None)
