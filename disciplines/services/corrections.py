"""Answers to the audit. Reversing is here because a waiting request may rest on the entry."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from characters.models import Character, Entry, Kind
from characters.queries.history import sheet_before
from characters.queries.reversals import Reversals
from characters.services.awards import take_back
from chronicles.core.errors import Conflict
from chronicles.core.services import enforce, reload_visible, required, service
from chronicles.models import Member, Role
from disciplines.models import Review
from disciplines.queries.audit.report import audit, audited_by
from disciplines.queries.buyer import pending_for
from rulebook.core.refusals import Refusal
from rulebook.learning.checks import check_not_own
from rulebook.learning.requests import check_reversal


def resting_on_entry(member: Member, entry: Entry) -> Iterator[Refusal]:
    character = entry.character
    pending = [request.logged for request in pending_for(character)]
    before_edit = sheet_before(character, entry.number) if entry.kind == Kind.EDIT else None
    return check_reversal(member.rules, character.sheet, entry.changes, pending, before_edit)


def check_not_rewritten(entry: Entry) -> None:
    if rewritten := Reversals(entry.character).rewritten_since(entry):
        raise Conflict(rewritten)


@service(Role.ADMIN)
def reverse_entry(member: Member, entry: Entry, reason: str, override: str = "") -> Entry:
    entry = reload_visible(Entry.objects.visible_to(member), entry)
    if obstacle := Reversals(entry.character).obstacle(entry):
        raise Conflict(obstacle)
    return take_back(member, entry, required(reason), override, resting_on_entry(member, entry))


@service(Role.PLAYER)
def review_finding(
    member: Member, character: Character, key: str, note: str, override: str = ""
) -> Review:
    character = reload_visible(audited_by(member), character)
    found = audit(member.chronicle, audited_by(member).filter(pk=character.pk)).findings
    finding = next((x for x in found if x.key == key), None)
    if not finding:
        raise Conflict(_("The audit no longer lists that."))
    if finding.review:
        raise Conflict(_("Already reviewed by %(who)s.") % {"who": finding.review.by})
    note = required(note, "note")
    if why := enforce(member, check_not_own(character.is_played_by(member)), override).reason:
        note = _("%(note)s (My own character: %(why)s)") % {"note": note, "why": why}
    return member.chronicle.reviews.create(character=character, key=key, by=member, note=note)
