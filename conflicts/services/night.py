from collections.abc import Collection
from uuid import UUID

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from characters.models import Character, Status
from chronicles.core.services import service
from chronicles.core.shown import check_shown
from chronicles.models import Member, Role
from conflicts.models import Activation, Attention, Clash, Condition, Deed, Effect, Scene
from conflicts.models.effects import EndReason
from conflicts.queries.sight import in_play
from conflicts.services import ending, verdicts
from conflicts.services.deeds import close, record
from conflicts.services.scenes import close_scene, retire_throwaway
from conflicts.services.status import change_status
from conflicts.services.trackers import wake
from rulebook.play.durations import Events
from rulebook.play.pools import SURGE


def _dawn(member: Member, deed: Deed) -> None:
    ending.end_due(deed, Effect.objects.visible_to(member).running(), Events(dawn_called=True))
    close(deed, Attention.objects.visible_to(member).filter(scene=None))


@service(Role.STORYTELLER)
def call_dawn(member: Member) -> Deed:
    deed = record(member, _("Dawn was called"), kind=Deed.Kind.DAWN)
    _dawn(member, deed)
    return deed


def summary(member: Member) -> list[str]:
    """The lines that the form for ending the night shows."""
    ended = Deed.objects.visible_to(member).filter(kind=Deed.Kind.NIGHTS_END).count()
    scenes = Scene.objects.visible_to(member).open()
    lines = [_("The scene “%(name)s” is open") % {"name": scene} for scene in scenes]
    return [_("Night %(number)d") % {"number": ended + 1}, *lines]


def _rest(member: Member, keep_wounds: Collection[UUID]) -> None:
    moved = Character.objects.open_to(member).exclude(trackers={})
    keeping = list(moved.filter(Q(trackers__has_key="stains") | Q(pk__in=keep_wounds)))
    moved.update(trackers={})
    for character in keeping:
        kept = ("stains", *member.rules.ruleset.damage_kinds * (character.pk in keep_wounds))
        counters = character.counters(member.rules)
        character.trackers = {x: counters[x] for x in kept if counters.get(x)}
        character.save(update_fields=["trackers"])


@service(Role.STORYTELLER)
def end_night(
    member: Member,
    drop: Collection[UUID] = (),
    shown: str | None = None,
    keep_wounds: Collection[UUID] = (),
) -> Deed:
    """`drop` holds the open-ended effects and the Conditions that are not to be kept.

    Stains stay, and so do the wounds of the characters in `keep_wounds`.
    """
    check_shown(shown, summary(member))
    deed = record(member, _("The night ended"), kind=Deed.Kind.NIGHTS_END)
    for scene in Scene.objects.visible_to(member).open():
        close_scene(deed, scene)
    _dawn(member, deed)
    verdicts.dismiss(deed, Clash.objects.visible_to(member).waiting())
    asked = Activation.objects.visible_to(member).filter(status=Activation.Status.PENDING)
    asked.update(status=Activation.Status.DECLINED)
    ending.end(
        deed, Effect.objects.visible_to(member).running().filter(pk__in=drop), EndReason.CHOICE
    )
    close(
        deed, Condition.objects.visible_to(member).passing().filter(Q(pk__in=drop) | Q(slug=SURGE))
    )
    _rest(member, keep_wounds)
    wake(deed, Character.objects.open_to(member).exclude(pk__in=keep_wounds))
    for mortal in in_play(member).filter(presences__throwaway=True):
        retire_throwaway(deed, mortal)
    today = timezone.localdate(timezone=member.chronicle.zone)
    for visitor in in_play(member).filter(visitor=True).exclude(attendance__game__date__gt=today):
        change_status(deed, visitor, Status.RETIRED)
    return deed
