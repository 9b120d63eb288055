"""A downtime action's kind, target, helpers and Backgrounds, and its thread."""

from collections.abc import Collection, Mapping
from types import EllipsisType
from uuid import UUID

from django.core.exceptions import PermissionDenied, ValidationError
from django.http import Http404
from django.utils.translation import gettext as _

from characters.models import Character, News
from characters.services import inbox
from chronicles.core.errors import Conflict
from chronicles.core.services import enforce, log, reload_visible, required, service
from chronicles.models import Member, Role
from disciplines.models import Comment, DowntimeAction, Help
from disciplines.queries.budget import before_deadline, budget_in
from disciplines.queries.casework import with_askers
from disciplines.services import notifications
from rulebook.character.sheet import slug_of
from rulebook.learning.checks import check_actions, check_active
from rulebook.story import casework

MAX_COMMENTS = 100  # that a player can read


def _kind(member: Member, kind: str) -> str:
    kinds = member.rules.house.action_kinds
    if (found := next((x for x in ("", *kinds) if x.casefold() == kind.casefold()), None)) is None:
        raise ValidationError({"kind": _("Give one of: %(known)s.") % {"known": ", ".join(kinds)}})
    return found


def _backgrounds(member: Member, character: Character, given: Mapping[str, int]) -> dict[str, int]:
    held = casework.backgrounds(member.rules, character.sheet)
    keys = {slug_of(trait): trait for trait in held} | {trait: trait for trait in held}
    if unknown := sorted(name for name, dots in given.items() if dots and name not in keys):
        message = _("This character has no Background “%(name)s”.") % {"name": unknown[0][:80]}
        raise ValidationError({"backgrounds": message})
    return {keys[name]: dots for name, dots in given.items() if dots}


def _ask(member: Member, action: DowntimeAction, helpers: Collection[UUID]) -> None:
    if len(wanted := set(helpers)) > casework.MAX_HELPERS or action.character_id in wanted:
        message = _("Name at most %(n)d other characters.") % {"n": casework.MAX_HELPERS}
        raise ValidationError({"helpers": message})
    new = wanted - set(action.helpers.values_list("character", flat=True))
    if Character.objects.visible_to(member).active().filter(pk__in=new).count() < len(new):
        raise Http404
    action.helpers.exclude(character__in=wanted).delete()
    Help.objects.bulk_create(Help(action=action, character_id=pk) for pk in new)


def plan(
    member: Member,
    action: DowntimeAction,
    kind: str | None = None,
    target: Character | EllipsisType | None = ...,
    subject: str | None = None,
    helpers: Collection[UUID] | None = None,
    backgrounds: Mapping[str, int] | None = None,
) -> None:
    """For a draft, under the lock. Whatever is left out stays as it was.

    What the draft names already may stay, though it could no longer be chosen.
    """
    if kind is not None and kind != action.kind:
        action.kind = _kind(member, kind)
    if target is not ... and target != action.target:
        action.target = target and reload_visible(Character.objects.visible_to(member), target)
    if subject is not None:
        action.subject = " ".join(subject.split())
    if backgrounds is not None:
        action.backgrounds = _backgrounds(member, action.character, backgrounds)
    if helpers is not None:
        _ask(member, action, helpers)


@service(Role.PLAYER)
def answer_for_helper(member: Member, help: Help, agreed: bool, override: str = "") -> Help:
    """It costs her one action. She may change her mind until the deadline or the answer."""
    help = reload_visible(with_askers(member), help)
    helper = help.character
    action = help.action
    if action.status not in DowntimeAction.UNANSWERED:
        raise Conflict(_("This action has been answered already."))
    if agreed != (help.status == Help.Status.AGREED):
        in_time = Help.objects.filter(before_deadline("action__period")).contains(help)
        broken = list(casework.check_deadline(in_time))
        if agreed:
            broken += check_active(helper.name, helper.is_active)
        if agreed and action.period and helper.player_id:
            broken += check_actions(helper.name, 1, budget_in(helper, action.period).left)
        if (overruling := enforce(member, broken, override)).codes:
            text = _("changed whether %(name)s helps with an action, against the rules: “%(why)s”")
            log(member, text, name=helper, why=overruling.reason)
        if action.status == DowntimeAction.Status.HELD:
            _reopen(member, action, helper, agreed)
    help.status = Help.Status.AGREED if agreed else Help.Status.DECLINED
    help.save()
    unanswered = action.helpers.filter(character__player=helper.player, status=Help.Status.ASKED)
    if helper.player and not unanswered.exists():
        News.objects.to(helper.player).filter(about=action.pk, kind=News.Kind.HELP).mark_read()
    return help


def _reopen(member: Member, action: DowntimeAction, helper: Character, agreed: bool) -> None:
    """The held answer was written for other helpers. It is kept, and waits to be saved again.

    Refusing the helper would tell her that an answer is held.
    """
    if agreed:
        note = _("%(name)s agreed to help after the answer was saved.")
    else:
        note = _("%(name)s stopped helping after the answer was saved.")
    add_comment(member, action, note % {"name": helper}, staff_only=True)
    action.status = DowntimeAction.Status.PENDING
    action.decided_by = None
    action.decided_at = None
    action.save(update_fields=["status", "decided_by", "decided_at"])
    notifications.staff(member)


@service(Role.PLAYER)
def comment(member: Member, action: DowntimeAction, text: str, staff_only: bool = False) -> Comment:
    action = reload_visible(DowntimeAction.objects.submitted_to(member), action)
    if staff_only and not member.is_storyteller:
        raise PermissionDenied
    if action.comments.filter(staff_only=staff_only).count() >= MAX_COMMENTS:
        raise Conflict(_("This thread is full, at %(n)d messages.") % {"n": MAX_COMMENTS})
    return add_comment(member, action, required(text, "text"), staff_only)


def add_comment(
    member: Member, action: DowntimeAction, text: str, staff_only: bool = False
) -> Comment:
    """Call it under the lock."""
    from_staff = action.reader(member) == action.Reader.STAFF
    written = action.comments.create(
        by=member, from_staff=from_staff, text=text, staff_only=staff_only
    )
    if not staff_only:
        action.unread_by = action.Reader.PLAYER if from_staff else action.Reader.STAFF
        action.save(update_fields=["unread_by"])
        notifications.written_about(member, action)
    return written


@service(Role.PLAYER)
def mark_thread_read(member: Member, action: DowntimeAction) -> DowntimeAction:
    action = reload_visible(DowntimeAction.objects.submitted_to(member), action)
    if action.unread_by == action.reader(member):
        inbox.settle(action.pk, News.Kind.QUESTION)
        action.unread_by = ""
        action.save(update_fields=["unread_by"])
    return action


@service(Role.STORYTELLER)
def assign_action(member: Member, action: DowntimeAction, to: Member | None) -> DowntimeAction:
    action = reload_visible(DowntimeAction.objects.submitted_to(member), action)
    if to and (to := reload_visible(Member.objects.visible_to(member), to)).role == Role.PLAYER:
        raise ValidationError({"to": _("Choose a storyteller.")})
    action.assigned_to = to
    action.save(update_fields=["assigned_to"])
    return action
