from collections.abc import Collection

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from chronicles.core.services import log
from chronicles.models import Duty, Member, SafetyChange
from chronicles.models.watched import note_keys
from rulebook.core.words import no_such


def checked_duties(duties: Collection[str]) -> list[Duty]:
    """In the table's order, and each once."""
    if unknown := sorted(set(duties) - set(Duty.values)):
        raise ValidationError({"duties": no_such(unknown[0])})
    return [duty for duty in Duty if duty in duties]


def set_duties(
    by: Member, holder: Member, duties: Collection[str], ending: str = SafetyChange.Kind.ENDED
) -> None:
    """Every change of duties comes through here, under the lock. The caller has checked who may.

    `ending` is what members are told if this ends her safety duty.
    """
    wanted = checked_duties(duties)
    changed = [duty for duty in Duty if (duty in wanted) != (duty in holder.duties)]
    if not changed:
        return
    for duty in changed:
        setattr(holder, duty, duty in wanted)
        if duty in wanted:
            text = _("gave %(who)s the duty of %(duty)s")
        else:
            text = _("relieved %(who)s of the duty of %(duty)s")
        log(by, text, who=holder, duty=duty.value)
    holder.playing = holder.playing and holder.may_switch_to_playing
    holder.save(update_fields=[*Duty.values, "playing"])
    if not holder.narrator:  # or they would come back with the duty
        holder.narrations.filter(scene__ended_at=None).delete()
        holder.loans.all().delete()
    if Duty.SAFETY in changed:
        kind = SafetyChange.Kind.GIVEN if holder.safety else ending
        SafetyChange.objects.create(member=holder, by=by, kind=kind)
        holder.readerships.all().delete()  # with the duty back, she is a new holder
    note_keys(holder.chronicle_id, [holder.pk])
