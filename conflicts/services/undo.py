"""An undo leaves things as they would be had the deed never happened."""

from uuid import uuid4

from django.core.exceptions import PermissionDenied
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone
from django.utils.translation import gettext as _

from characters.models.memory import Memory
from characters.services import journal
from chronicles.core.errors import Conflict
from chronicles.core.services import Overruling, reload_visible, service
from chronicles.models import Member, Permission
from chronicles.models.watched import note_keys
from conflicts.models import (
    Activation,
    Attention,
    Challenge,
    Clash,
    Combat,
    Condition,
    Contestant,
    Deed,
    Effect,
    Piercing,
    Scene,
    TrackerMove,
)
from conflicts.services import collapses, ending, items, moves, status, verdicts
from conflicts.services.obstacles import drinks_of, entries_of, is_reversed_by_undo, obstacle
from disciplines.services.drinks import take_back_confirmation
from rulebook.play.challenges import aftermath
from rulebook.play.harm import RESONANCE

REOPENED = {"ended_by": None, "ended_at": None}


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
        x.pk = uuid4()
        x.clash = again
        x.throws = []
        x.bouts = []
    Contestant.objects.bulk_create(contestants)


def _undo_clashes(deed: Deed) -> None:
    ended = list(Clash.objects.filter(ended_by=deed))
    decided = [x for x in ended if x.status == Clash.Status.DECIDED]
    for clash in decided:
        verdicts.undo_verdict(clash)
        if clash.began_by != deed:
            _offer_again(clash)
        clash.status = Clash.Status.UNDONE
        clash.save(update_fields=["status"])
    if ids := [x.pk for x in ended if x.status == Clash.Status.DISMISSED]:
        dismissed = Clash.objects.filter(pk__in=ids)
        note_keys(deed.chronicle_id, dismissed.values_list("contestants__character", flat=True))
        dismissed.update(status=Clash.Status.WAITING, **REOPENED)
    Clash.objects.filter(began_by=deed).update(status=Clash.Status.UNDONE, ended_at=deed.undone_at)


def _ask_again(use: Activation) -> None:
    """As the player sent it, without what the ruling added."""
    use.status = Activation.Status.PENDING
    use.choices = use.asked_choices
    use.deed = use.at = use.answered_at = use.succeeded = use.difficulty = None
    use.terms = use.throws = use.resistance = use.changes = []
    use.paid = use.as_known = {}
    use.sign = ""
    use.save()
    use.aims.update(agrees=None, succeeded=None, terms=[], throws=[], changes=[])


def _undo_activations(deed: Deed) -> None:
    for use in Activation.objects.filter(deed=deed):
        if use.answered_at and use.character.is_active:
            _ask_again(use)
        else:
            use.status = Activation.Status.UNDONE
            use.save(update_fields=["status"])
    dropped = Activation.objects.filter(dropped_by=deed)
    dropped.update(status=Activation.Status.PENDING, dropped_by=None, answered_at=None)


def _undo_challenges(deed: Deed) -> None:
    """A proposal that was agreed waits again, unless its player has made another."""
    for challenge in Challenge.objects.filter(deed=deed):
        waiting = Challenge.objects.pending().filter(character=challenge.character_id)
        if not challenge.answered_at or waiting.exists():
            challenge.status = Challenge.Status.UNDONE
            challenge.save(update_fields=["status"])
            continue
        challenge.status = Challenge.Status.PENDING
        challenge.deed = challenge.answered_at = challenge.succeeded = None
        challenge.combat = challenge.turn = None
        challenge.terms = challenge.opposing = challenge.throws = []
        challenge.changes = challenge.target_changes = []
        challenge.as_known = {}
        challenge.critical = challenge.dodged = False
        challenge.damage = challenge.lighter_damage = 0
        challenge.damage_kind = ""
        challenge.save()


def _take_back_entries(member: Member, deed: Deed) -> None:
    for entry in filter(is_reversed_by_undo, entries_of(deed)):
        reason = _("“%(what)s” undone") % {"what": entry.reason}
        journal.write(member.rules, journal.reversal(member, entry, reason, Overruling()))


def _pass_on_conditions(member: Member, deed: Deed) -> None:
    """A later meal would have ended the same Resonance, and a later test begun the same frenzy."""
    later = Deed.objects.after(deed)
    for resonance in Condition.objects.filter(ended_by=deed, slug__startswith=RESONANCE):
        hers = TrackerMove.objects.filter(deed__in=later, character=resonance.character_id)
        if meal := hers.filter(intent__has_key="feeds").order_by("deed__number").first():
            resonance.ended_by = meal.deed
            resonance.save(update_fields=["ended_by"])
    for condition in Condition.objects.current().filter(began_by=deed):
        tests = Challenge.objects.filter(deed__in=later, character=condition.character_id)
        for test in tests.order_by("deed__number"):
            if (
                test.deed
                and aftermath(member.rules, test.tried, bool(test.succeeded)) == condition.slug
            ):
                condition.began_by = test.deed
                condition.save(update_fields=["began_by"])
                break


def _pass_on_endings(deed: Deed) -> None:
    """Whatever has ended a Condition that it began again would have ended the earlier one."""
    for again in Condition.objects.filter(began_by=deed, ended_by__isnull=False):
        earlier = Condition.objects.filter(
            ended_by=deed, character=again.character_id, slug=again.slug, effect=again.effect_id
        )
        earlier.update(ended_by=again.ended_by_id, ended_at=again.ended_at)


def _undo_spans(member: Member, deed: Deed) -> None:
    """Removes what it began, and brings back what it ended."""
    _pass_on_endings(deed)
    _pass_on_conditions(member, deed)
    begun = dict(Effect.objects.filter(began_by=deed).values_list("pk", "words"))
    for dependent in (Attention, Piercing, Condition):  # the panels would not hear of a cascade
        dependent.objects.filter(effect__in=begun).delete()
    for pk, words in begun.items():
        if words:  # the belief that it planted. One that a storyteller has worded is hers
            Memory.objects.filter(about=pk, believes=words).delete()
    for model in (Attention, Effect, Condition):
        model.objects.filter(began_by=deed).delete()
    for place in (Scene, Combat):
        if place.objects.filter(ended_by=deed).update(**REOPENED):
            note_keys(deed.chronicle_id, [deed.chronicle_id])
    Attention.objects.filter(ended_by=deed).update(**REOPENED)
    alike = Condition.objects.current().filter(
        character=OuterRef("character"), slug=OuterRef("slug"), effect=None
    )
    Condition.objects.filter(~Exists(alike) | Q(effect__isnull=False), ended_by=deed).update(
        **REOPENED
    )
    ending.resume(Effect.objects.filter(ended_by=deed))


def revert(member: Member, deed: Deed) -> None:
    """The caller has checked who may, and that there is no `obstacle`."""
    deed.undone_at = timezone.now()
    deed.save(update_fields=["undone_at"])
    conditions = Condition.objects.filter(Q(began_by=deed) | Q(ended_by=deed))
    touched = {
        pk
        for found in (conditions, deed.payments, deed.status_changes)
        for pk in found.values_list("character", flat=True)
    }

    moves.take_back(member, deed)
    _take_back_entries(member, deed)
    _undo_clashes(deed)
    _undo_activations(deed)
    _undo_challenges(deed)
    _undo_spans(member, deed)
    for drink in drinks_of(deed):
        take_back_confirmation(member, drink)
    for handover in deed.handovers.all():
        items.undo_handover(handover)
    for change in deed.status_changes.select_related("character"):
        status.undo_change(member, change)
    collapses.settle(member.rules, touched)


@service(Permission.RUN_SCENES)
def undo(member: Member, deed: Deed) -> Deed:
    deed = reload_visible(Deed.objects.visible_to(member), deed)
    if deed.is_undoable and not deed.is_undoable_by(member):
        raise PermissionDenied(_("A storyteller did that, so ask one to undo it."))
    for change in deed.status_changes.select_related("character"):
        status.check_narrator_may(member, change.character)
    if reason := obstacle(member.rules, deed):
        if member.narration and deed.is_undoable:  # the reason may quote another scene's log
            reason = _("Something later depends on that. Undo it first, or ask a storyteller.")
        raise Conflict(reason)
    revert(member, deed)
    return deed
