"""Tonight as one player knows it. Every secret is gone before a template sees any of this."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Q

from characters.models import Character
from chronicles.models import Member
from conflicts import board, sight
from conflicts.account import Account
from conflicts.models import Activation, Attention, Clash, Deed, Effect, Piercing, Scene
from conflicts.services.attention import may_end
from conflicts.services.deeds import in_play
from rulebook import rolls
from rulebook.catalogue import Power
from rulebook.dice import Part
from rulebook.rules import Rules
from rulebook.sheet import known_powers

RECENT = 3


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
    own = effect.user.is_open_to(member)
    return Felt(effect, user, target, own, effect.user_id == effect.target_id)


def _scene(member: Member, scene: Scene) -> dict[str, Any]:
    here = list(sight.company(member, scene))
    return {
        "scene": scene,
        "own": [x for x in here if x.is_played_by(member)],
        "others": [x for x in here if not x.is_played_by(member)],
        "fight": board.fight(member, scene.combat(), here),
    }


def _this_night(member: Member) -> Q:
    ends = Deed.objects.filter(chronicle_id=member.chronicle_id, kind=Deed.Kind.NIGHTS_END)
    last = ends.values_list("created_at", flat=True).first()
    return Q(created_at__gt=last) if last else Q()


def phone(member: Member) -> tuple[dict[str, Any], datetime | None]:
    """Also says when the clock alone may next change it."""
    people = board.people(member, in_play(member)).values()
    scenes = list(Scene.objects.visible_to(member).open())
    effects = list(Effect.objects.known_to(member).select_related("user", "target"))
    attention = board.named(Attention.objects.visible_to(member))
    own, links = {x.character.pk for x in people}, board.links(attention)

    pierced = Piercing.objects.filter(seer__in=own).values("effect")
    veils = list(Effect.objects.running().filter(pk__in=pierced).select_related("target"))
    tonight = _this_night(member)
    uses = Activation.objects.visible_to(member)
    settled = uses.filter(tonight).exclude(status__in=["pending", "withdrawn", "undone"])
    clashes = Clash.objects.visible_to(member).filter(tonight, status__in=["waiting", "decided"])
    clashes = clashes.order_by("-status", "-created_at", "id")  # those that wait come first
    context = {
        "people": [(x, powers(member.rules, x.character)) for x in people],
        "scenes": [_scene(member, scene) for scene in scenes],
        "effects": [felt(member, effect) for effect in effects],
        "pierced": [(x.name, sight.known(member, x.target)) for x in veils],
        "claims": [x for x in links if x.attention.asked_of_id in own],
        "links": [
            (x, may_end(member, x.attention)) for x in links if x.attention.asked_of_id not in own
        ],
        "requests": [Account(member, x) for x in board.with_aims(uses.pending())],
        "recent": [Account(member, x) for x in board.with_aims(settled)[:RECENT]],
        "clashes": list(board.with_sides(member, clashes)[:RECENT]),
    }
    hiding = Effect.objects.filter(chronicle_id=member.chronicle_id).hiding() if scenes else ()
    return context, board.next_change([*effects, *attention, *veils, *hiding])
