"""What a password reset must not open."""

from django.db import transaction

from chronicles.core.services import locked
from chronicles.models import Duty, SafetyChange, SafetyRecord, User
from chronicles.services.duties import set_duties


@transaction.atomic
def seal_confidences(user: User) -> None:
    """Before a link that somebody else issued sets her password.

    Nothing can tell whether she used the link or its issuer did. So the account loses whatever
    was confided in it or by it, until the other party to each confidence gives it back.
    """
    for member in user.memberships.order_by("chronicle_id"):  # as `delete_account` locks them
        with locked(member):
            member.concerns.update(sealed=True)
            SafetyRecord.objects.filter(member=member).update(sealed=True)
            member.shared_records.clear()
            others = [duty for duty in member.duties if duty != Duty.SAFETY]
            set_duties(member, member, others, ending=SafetyChange.Kind.RESET)
