from collections.abc import Collection, Iterable
from uuid import UUID

from django.utils.translation import gettext as _

from characters.models import Character, Status
from chronicles.core.services import service
from chronicles.core.shown import check_shown
from chronicles.models import Member, Role
from conflicts.models import Activation, Attention, Clash, Condition, Deed, Effect
from conflicts.models.effects import EndReason
from conflicts.queries.nights_end import NightsEnd
from conflicts.services import ending, verdicts
from conflicts.services.calls import lapse_calls
from conflicts.services.deeds import close, record
from conflicts.services.moves import move_trackers
from conflicts.services.scenes import close_scenes, retire_throwaway
from conflicts.services.status import change_status
from rulebook.play import nights_end as rule
from rulebook.play.durations import Events


def _dawn(member: Member, deed: Deed) -> None:
    ending.end_due(deed, Effect.objects.visible_to(member).running(), Events(dawn_called=True))
    close(deed, Attention.objects.visible_to(member).filter(scene=None))


@service(Role.STORYTELLER)
def call_dawn(member: Member) -> Deed:
    deed = record(member, _("Dawn was called"), kind=Deed.Kind.DAWN)
    _dawn(member, deed)
    return deed


def _rest(deed: Deed, people: Iterable[Character], keep_wounds: Collection[UUID]) -> None:
    rules = deed.by.rules
    rests = {x: rule.rest(rules, x.sheet, x.trackers, x.pk not in keep_wounds) for x in people}
    move_trackers(deed, {character: move for character, move in rests.items() if move.levels})


@service(Role.STORYTELLER)
def end_night(
    member: Member,
    drop: Collection[UUID] = (),
    shown: str | None = None,
    keep_wounds: Collection[UUID] = (),
    keep: Collection[UUID] = (),
) -> Deed:
    """Stains stay, and so do the wounds of the characters in `keep_wounds`.

    Open-ended effects, lasting Conditions and visitors who are expected again stay, unless they are
    in `drop`. Fleeting Conditions and other visitors go, unless they are in `keep`.
    """
    night = NightsEnd(member)
    check_shown(shown, night.lines())
    lapsing = [
        x.pk for x in night.conditions if rule.condition_ends(x.slug, x.pk in keep, x.pk in drop)
    ]
    asked = Activation.objects.filter(pk__in=[x.pk for x in night.requests])

    deed = record(member, _("The night ended"), kind=Deed.Kind.NIGHTS_END)
    asked.update(status=Activation.Status.DECLINED, dropped_by=deed)
    lapse_calls(member)
    close_scenes(deed, night.scenes)
    _dawn(member, deed)
    verdicts.dismiss(deed, Clash.objects.visible_to(member).waiting())
    ending.end(
        deed, Effect.objects.visible_to(member).running().filter(pk__in=drop), EndReason.CHOICE
    )
    close(deed, Condition.objects.filter(pk__in=lapsing))
    held = Condition.objects.visible_to(member)
    # Those that went with an effect, so that no later night reads them.
    close(deed, held.exclude(pk__in=held.current().values("pk")))
    _rest(deed, [x.character for x in night.people], keep_wounds)
    for mortal in night.passers_by:
        retire_throwaway(deed, mortal)
    for visitor, expected in night.visitors.items():
        if rule.visitor_leaves(expected, visitor.pk in keep, visitor.pk in drop):
            change_status(deed, visitor, Status.RETIRED)
    return deed
