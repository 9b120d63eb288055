"""Deleting an account. History points at members, which stay, so no journal changes."""

import json
import re

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from chronicles.core.errors import Conflict
from chronicles.core.services import locked
from chronicles.models import Acceptance, Member, Receipt, SafetyRecord, User
from chronicles.services.accounts import confirm_password
from chronicles.services.duties import set_duties
from chronicles.services.members import remove_member


def delete_account(user: User, password: str = "") -> None:
    confirm_password(user, password)  # outside the transaction, or a wrong guess would not count
    with transaction.atomic():
        _check_another_runs_the_site(user)
        # Always locked in one order, or two people leaving at once could deadlock.
        for member in user.memberships.order_by("chronicle_id"):
            with locked(member):  # one that they left long ago has their name in cached pages too
                if not member.left_at:
                    _leave(member)
                _forget_confidences(member)
        _forget_answers_naming(user)
        user.memberships.update(preferred_name="", pronouns="")
        User.objects.filter(pk=user.pk).delete()


def _check_another_runs_the_site(user: User) -> None:
    if not user.runs_site:
        return
    operators = User.objects.filter(runs_site=True).order_by("pk").select_for_update(no_key=True)
    if list(operators) == [user] and User.objects.exclude(pk=user.pk).exists():
        raise Conflict(_("You alone run this site. Let another account run it first."))


def _leave(member: Member) -> None:
    chronicle = member.chronicle
    if not Member.objects.present().filter(chronicle=chronicle).exclude(pk=member.pk).exists():
        # Nobody may join a chronicle that has no admin.
        chronicle.invites.usable().update(revoked_at=timezone.now())
        set_duties(member, member, ())
        Member.objects.filter(pk=member.pk).update(left_at=timezone.now())
        return
    try:
        remove_member(member, member)
    except Conflict:
        message = _("You are the only admin of %(name)s. Make somebody else one first.")
        raise Conflict(message % {"name": chronicle}) from None


def _forget_confidences(member: Member) -> None:
    Acceptance.objects.filter(member=member).delete()
    SafetyRecord.objects.filter(member=member).delete()
    member.shared_records.clear()
    # A sealed report stays with its readers, or a reset link would be a way to destroy it.
    member.concerns.filter(Q(sealed=False) | Q(readers=None)).delete()


def _forget_answers_naming(user: User) -> None:
    """Other people's receipts still stop a repeat, but can no longer replay the name."""
    name = re.compile(rf"(?<!\w){re.escape(user.username)}(?!\w)")
    fellows = Member.objects.filter(chronicle__members__user=user).values("user")
    kept = Receipt.objects.filter(user__in=fellows).values_list("pk", "body")
    naming = [pk for pk, body in kept.iterator() if name.search(str(body, errors="replace"))]
    detail = _("This was answered before. The answer named an account that has been deleted.")
    Receipt.objects.filter(pk__in=naming).update(
        status=409,
        headers={"Content-Type": "application/json"},
        body=json.dumps({"detail": detail}).encode(),
    )
