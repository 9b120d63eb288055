"""Taking a deed back unseen, so that it can be made again after one that came before it."""

from django.db.models import F, Q

from characters.models import Memory
from conflicts.models import Activation, Aim, Attention, Challenge, Clash, Condition, Deed, Effect
from conflicts.services import undo
from conflicts.services.obstacles import entries_of, obstacle


def _has_been_built_on(deed: Deed) -> bool:
    """Whether somebody has since ended, revealed or altered what it left. That would be lost.

    So would the count of a fight, which has moved on.
    """
    ended = Q(ended_by__isnull=False, ended_by__undone_at=None) & ~Q(ended_by=deed)
    effects = Effect.objects.filter(began_by=deed)
    aims = Aim.objects.filter(activation__deed=deed)
    revealed = Q(revealed=True, activation__openly=False) & ~Q(user=F("target"))
    traces = (
        effects.exclude(combat=None),
        Challenge.objects.filter(deed=deed).exclude(combat=None),
        effects.filter(ended | revealed),
        Condition.objects.filter(ended, began_by=deed),
        Attention.objects.filter(ended, began_by=deed),
        Memory.objects.filter(Q(about__in=effects.values("pk")) | Q(about__in=aims.values("pk"))),
    )
    return any(found.exists() for found in traces)


def take_back_unseen(deed: Deed) -> bool:
    """Says whether it could. A death stays, and so does whatever is in a journal."""
    if deed.status_changes.exists() or entries_of(deed).exists() or _has_been_built_on(deed):
        return False
    if obstacle(deed.by.rules, deed):
        return False
    undo.revert(deed.by, deed)
    Aim.objects.filter(activation__deed=deed).delete()
    Activation.objects.filter(deed=deed).delete()
    Challenge.objects.filter(deed=deed).delete()
    Clash.objects.filter(began_by=deed).delete()
    deed.kind = Deed.Kind.REDONE  # its row stays, so that no later deed gets its number
    deed.save(update_fields=["kind"])
    return True
