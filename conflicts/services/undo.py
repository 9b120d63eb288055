from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any
from uuid import UUID, uuid4

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from characters.models import Character, Entry
from characters.queries.ledger import balance
from characters.services import journal
from characters.services.trackers import move_trackers
from chronicles.core.errors import Conflict
from chronicles.core.services import Overruling, reload_visible, service
from chronicles.models import Member, Role
from chronicles.models.watched import note_keys
from chronicles.queries.prepared import prepared_answers
from conflicts.models import (
    Activation,
    Aim,
    Attention,
    Challenge,
    Clash,
    Combat,
    Condition,
    Contestant,
    Deed,
    Effect,
    Payment,
    Piercing,
    Scene,
    StatusChange,
)
from conflicts.services import ending, status, verdicts
from rulebook.play import harm
from rulebook.play.pools import SURGE

REOPENED = {"ended_by": None, "ended_at": None}
LIVE_CLASHES = (Clash.Status.WAITING, Clash.Status.DECIDED)


@prepared_answers
def _touched(deed: UUID) -> dict[str, QuerySet[Any]]:
    """A deed touches few kinds of record, and an undo holds the lock while it looks at each."""
    spanned = Q(began_by=deed) | Q(ended_by=deed)
    return {
        **{
            x.__name__: x.objects.filter(spanned)
            for x in (Attention, Clash, Combat, Condition, Effect)
        },
        **{x.__name__: x.objects.filter(deed=deed) for x in (Challenge, Payment, StatusChange)},
        "Activation": Activation.objects.filter(Q(deed=deed) | Q(dropped_by=deed)),
        "Scene": Scene.objects.filter(ended_by=deed),
    }


def _resting_on_tracks(deed: Deed) -> Iterator[Deed | None]:
    """Wounds, Stains and tallies that have since moved the other way, and what wounds brought."""
    kinds, live = deed.by.rules.ruleset.damage_kinds, Payment.objects.filter(deed__undone_at=None)
    live = live.filter(deed__number__gt=deed.number).select_related("deed")
    for paid in deed.payments.filter(tracker__in=(*kinds, "stains", "tally")):
        track = kinds if paid.tracker in kinds else [paid.tracker]
        later = live.filter(character=paid.character_id, tracker__in=track)
        yield from (x.deed for x in later if x.change * paid.change < 0)
        if track is kinds:
            fallen = Condition.objects.filter(character=paid.character_id, slug__in=harm.COLLAPSES)
            yield from (x.began_by for x in fallen.current().select_related("began_by"))
    surges = Condition.objects.filter(began_by=deed, slug=SURGE)
    yield from (x.ended_by for x in surges.select_related("ended_by"))


def _resting_on(deed: Deed) -> Iterator[Deed | None]:
    """Later deeds that would make no sense without this one."""
    has = _touched(deed.pk)
    if has["Clash"]:
        called = Clash.objects.filter(began_by=deed, status=Clash.Status.DECIDED)
        yield from (x.ended_by for x in called)
    if has["Effect"]:
        clashes = Clash.objects.filter(contestants__effect__began_by=deed, status__in=LIVE_CLASHES)
        yield from (x.ended_by or x.began_by for x in clashes)
    if has["Attention"]:
        aims = Aim.objects.filter(
            attention__began_by=deed, activation__status=Activation.Status.DONE
        )
        yield from (aim.activation.deed for aim in aims)
    if has["Effect"] or has["Clash"]:
        touched = Q(began_by=deed) | Q(ended_by=deed) | Q(contestants__clash__ended_by=deed)
        for effect in Effect.objects.filter(touched):
            yield from (rival.began_by for rival in effect.rivals().select_related("began_by"))
    if has["Combat"]:
        scenes = Combat.objects.filter(ended_by=deed).values("scene")
        yield from (x.began_by for x in Combat.objects.filter(scene__in=scenes))
        yield from (x.ended_by for x in Scene.objects.filter(pk__in=scenes))
    if has["Clash"]:
        yield from (x.scene.ended_by for x in Clash.objects.filter(ended_by=deed) if x.scene)
    if has["Payment"] or has["Condition"]:
        yield from _resting_on_tracks(deed)
    if has["StatusChange"]:
        changes = StatusChange.objects.filter(character__in=deed.status_changes.values("character"))
        yield from (x.deed for x in changes.filter(deed__undone_at=None).select_related("deed"))


def _offer_again(clash: Clash) -> None:
    """The dice that were rolled stay on record, so the second try is a clash of its own."""
    again = Clash.objects.create(
        chronicle_id=clash.chronicle_id,
        began_by=clash.began_by,
        scene=clash.scene,
        noticed=clash.noticed,
    )
    contestants = list(clash.contestants.all())
    for x in contestants:
        x.pk, x.clash, x.throws = uuid4(), again, []
    Contestant.objects.bulk_create(contestants)


def _undo_clashes(deed: Deed) -> None:
    ended = Clash.objects.filter(ended_by=deed)
    for clash in ended.filter(status=Clash.Status.DECIDED):
        verdicts.undo_verdict(clash)
        if clash.began_by != deed:
            _offer_again(clash)
    ended.filter(status=Clash.Status.DECIDED).update(status=Clash.Status.UNDONE)
    dismissed = ended.filter(status=Clash.Status.DISMISSED)
    note_keys(deed.chronicle_id, dismissed.values_list("contestants__character", flat=True))
    dismissed.update(status=Clash.Status.WAITING, **REOPENED)
    Clash.objects.filter(began_by=deed).update(status=Clash.Status.UNDONE, ended_at=deed.undone_at)


def obstacle(deed: Deed) -> str:
    """Why it cannot be undone, if it cannot. This may name a secret."""
    if deed.sealed:
        return _("The night ended, so that can no longer be undone.")
    if not deed.is_undoable:
        return _("There is nothing to undo in that.")
    for later in _resting_on(deed):
        if later and later.number > deed.number:
            return _("Something later rests on that: “%(what)s”.") % {"what": later.text}
    if any(x.xp > max(balance(x.character).available, 0) for x in _entries(deed)):
        return _("That Beat has been spent. Take it back in the ledger.")
    return ""


@service(Role.STORYTELLER)
def undo(member: Member, deed: Deed) -> Deed:
    deed = reload_visible(Deed.objects.visible_to(member), deed)
    if reason := obstacle(deed):
        raise Conflict(reason)
    revert(member, deed)
    return deed


def _refund(member: Member, deed: Deed) -> None:
    """A character's counters go back together, since her kinds of damage share one track."""
    back = defaultdict[Character, Counter[str]](Counter)
    for payment in deed.payments.select_related("character"):
        back[payment.character][payment.tracker] -= payment.change
    for character, steps in back.items():
        move_trackers(member, character, steps)


def _entries(deed: Deed) -> QuerySet[Entry]:
    """The Humanity that it cost, or the Beat that it gave."""
    since = Entry.objects.filter(chronicle=deed.chronicle_id, effective_at__gte=deed.created_at)
    return since.unreversed().filter(facts__deed=deed.number)


def _take_back_entries(member: Member, deed: Deed) -> None:
    for entry in _entries(deed):
        if entry.xp or entry.character.entries.since_rewrite().filter(pk=entry.pk).exists():
            reason = _("“%(what)s” undone") % {"what": entry.reason}
            journal.write(member.rules, journal.reversal(member, entry, reason, Overruling()))


def revert(member: Member, deed: Deed) -> None:
    """Removes what it began, brings back what it ended, and gives back what it cost."""
    deed.undone_at = timezone.now()
    deed.save(update_fields=["undone_at"])

    has = _touched(deed.pk)
    if has["Payment"]:
        _refund(member, deed)
    _take_back_entries(member, deed)
    if has["Clash"]:
        _undo_clashes(deed)
    for done in (Activation, Challenge):
        if has[done.__name__]:
            done.objects.filter(deed=deed).update(status=Activation.Status.UNDONE)
    if has["Activation"]:
        dropped = Activation.objects.filter(dropped_by=deed)
        dropped.update(status=Activation.Status.PENDING, dropped_by=None)
    if has["Effect"]:
        for dependent in (Attention, Piercing):  # the panels would not hear of a cascade
            dependent.objects.filter(effect__began_by=deed).delete()
    for model in (Attention, Effect, Condition):
        if has[model.__name__]:
            model.objects.filter(began_by=deed).delete()
    for place in (Scene, Combat):
        if has[place.__name__] and place.objects.filter(ended_by=deed).update(**REOPENED):
            note_keys(deed.chronicle_id, [deed.chronicle_id])
    if has["Attention"]:
        Attention.objects.filter(ended_by=deed).update(**REOPENED)
    if has["Condition"]:
        alike = Condition.objects.current().filter(
            character=OuterRef("character"), slug=OuterRef("slug")
        )
        Condition.objects.filter(~Exists(alike), ended_by=deed).update(**REOPENED)
    if has["Effect"]:
        ending.resume(Effect.objects.filter(ended_by=deed))
    if has["StatusChange"]:
        for change in deed.status_changes.select_related("character"):
            status.undo_change(member, change)
