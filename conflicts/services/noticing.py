"""A power that meets an opposing effect makes a clash, which waits for a storyteller."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from django.utils import timezone

from characters.models import Character, Status
from chronicles.models import Member
from conflicts.models import Activation, Clash, Contestant, Deed, Effect, Scene
from conflicts.queries.lineup import Side, contestant
from conflicts.queries.situation import is_tonight
from conflicts.services.deeds import close
from conflicts.services.verdicts import at_work
from rulebook.play.clash import MAX_CONTESTANTS
from rulebook.play.durations import DAY
from rulebook.play.natures import is_veil, meets_in_scene, natures_of, opposing
from rulebook.play.rivals import PowerAtWork, brought_into_scene, meetings, sense_meets


def open_clash(
    deed: Deed, scene: Scene | None, contestants: Sequence[Contestant], noticed: bool = False
) -> Clash:
    """It dismisses any waiting offer between the same contestants and effects."""
    effects = {x.effect_id for x in contestants}
    characters = {x.character_id for x in contestants}
    offers = Clash.objects.waiting().filter(noticed=True, contestants__effect__in=effects - {None})
    covered = [
        offer.pk
        for offer in offers.prefetch_related("contestants__effect")
        if all(
            x.character_id in characters
            and (not x.effect or x.effect.is_over(deed.as_of) or x.effect_id in effects)
            for x in offer.contestants.all()
        )
    ]
    close(deed, Clash.objects.filter(pk__in=covered), status=Clash.Status.DISMISSED)
    clash = Clash.objects.create(
        chronicle_id=deed.chronicle_id,
        created_at=deed.as_of or timezone.now(),
        began_by=deed,
        scene=scene,
        noticed=noticed,
    )
    for x in contestants:
        x.clash = clash
    Contestant.objects.bulk_create(contestants)
    return clash


def _offer(deed: Deed, scene: Scene | None, side: Side, rivals: Sequence[Effect]) -> None:
    sides = [*(Side(effect.user, effect=effect) for effect in rivals), side]
    here = (
        set(scene.presences.values_list("character", flat=True)) if scene else {side.character.pk}
    )
    journeys = Effect.objects.running().filter(user__in=here, out_of_body=True)
    here -= set(journeys.values_list("user", flat=True))
    sides = [replace(x, present=x.character.pk in here) for x in sides[-MAX_CONTESTANTS:]]
    if deed.by.rules.house.clash_by == "throw":  # the latest power starts it
        sides.reverse()
    contestants = [contestant(deed.by.rules, x, place) for place, x in enumerate(sides)]
    open_clash(deed, scene, contestants, noticed=True)


def _have_met(side: Side, rival: Effect) -> bool:
    if rival.piercings.filter(seer=side.character).exists():
        return True
    if side.effect and side.effect.piercings.filter(seer=rival.user_id).exists():
        return True
    own = Contestant.objects.filter(character=side.character, clash__contestants__effect=rival)
    if side.effect:
        return own.filter(effect=side.effect).exclude(clash__status=Clash.Status.UNDONE).exists()
    return own.filter(clash__status=Clash.Status.WAITING).exists()


def notice(
    deed: Deed, scene: Scene | None, side: Side, natures: Collection[str], target: Character
) -> None:
    if not any(opposing(natures)):
        return
    in_scene = []
    if scene and meets_in_scene(natures):
        active = scene.presences.filter(character__status=Status.ACTIVE)
        in_scene = list(active.values_list("character", flat=True))
    nearby = Effect.objects.running(deed.clashes_as_of).filter(target__in=[target.pk, *in_scene])
    nearby = nearby.select_related("user").order_by("began_at", "began_by__number")
    running = {at_work(effect): effect for effect in nearby}
    power = PowerAtWork(side.character.pk, target.pk, tuple(natures))
    for meeting in meetings(power, list(running), in_scene):
        rivals = [running[x] for x in meeting.rivals]
        if meeting.exclusive or not _have_met(side, rivals[0]):
            _offer(deed, scene, side, rivals)


def _senses_in_use(member: Member, seers: Iterable[Any]) -> Iterator[tuple[Side, list[str]]]:
    """An always-on power leaves no effect. Once used, it counts as active for the night."""
    rules = member.rules
    now = timezone.now()
    passive = [x for x in rules.powers.values() if x.duration == "passive"]
    senses = {x.slug: own for x in passive if meets_in_scene(own := natures_of(rules, x))}
    used = Activation.objects.filter(
        character__in=seers,
        character__status=Status.ACTIVE,
        power__in=senses,
        status=Activation.Status.DONE,
        succeeded=True,
        at__gt=now - DAY,
    )
    for use in used.select_related("character"):
        if use.at and is_tonight(member, use.at):
            yield Side(use.character, use.power), senses[use.power]


def _notice_senses(deed: Deed, scene: Scene, seers: Iterable[Any], veils: Sequence[Effect]) -> None:
    for side, natures in _senses_in_use(deed.by, seers) if veils else ():
        for veil in veils:
            if not sense_meets(side.character.pk, natures, at_work(veil)):
                continue
            fought = veil.contestants.filter(clash__contestants__character=side.character)
            if not (_have_met(side, veil) or fought.exclude(clash__status=Clash.Status.UNDONE)):
                _offer(deed, scene, side, [veil])


def notice_effect(deed: Deed, scene: Scene | None, effect: Effect) -> None:
    if not effect.is_over(deed.clashes_as_of):
        notice(deed, scene, Side(effect.user, effect=effect), effect.natures, effect.target)
    if scene and not effect.over and is_veil(effect.natures):
        _notice_senses(deed, scene, scene.presences.values("character"), [effect])


def notice_arrivals(deed: Deed, scene: Scene, characters: Collection[Character]) -> None:
    """Offers clashes between the newcomers' effects and those already in the scene."""
    arrived = {x.pk for x in characters}
    here = scene.presences.values("character")
    found = Effect.objects.running().filter(target__in=here, target__status=Status.ACTIVE)
    running = list(found.select_related("user"))
    for effect in (x for x in running if x.target_id in arrived):
        natures = brought_into_scene(effect.natures)
        notice(deed, scene, Side(effect.user, effect=effect), natures, effect.user)
    present = [x for x in running if is_veil(x.natures)]
    _notice_senses(deed, scene, here, [x for x in present if x.target_id in arrived])
    _notice_senses(deed, scene, arrived, present)
