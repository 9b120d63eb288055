from django.utils.translation import gettext as _

from characters.models import Character
from chronicles.core.errors import Conflict
from chronicles.core.services import enforce, reload_visible, required, service
from chronicles.models import Member, Role
from disciplines.models import Review
from disciplines.queries.audit.report import audit, audited_by
from rulebook.learning.checks import check_not_own


@service(Role.PLAYER)
def review_finding(
    member: Member, character: Character, key: str, note: str, override: str = ""
) -> Review:
    character = reload_visible(audited_by(member), character)
    found = audit(member.chronicle, audited_by(member).filter(pk=character.pk)).findings
    finding = next((x for x in found if x.key == key), None)
    if not finding:
        raise Conflict(_("The audit no longer has that finding."))
    if finding.review:
        raise Conflict(_("Already reviewed by %(who)s.") % {"who": finding.review.by})
    note = required(note, "note")
    if why := enforce(member, check_not_own(character.is_played_by(member)), override).reason:
        note = _("%(note)s (My own character: %(why)s)") % {"note": note, "why": why}
    return member.chronicle.reviews.create(character=character, key=key, by=member, note=note)
