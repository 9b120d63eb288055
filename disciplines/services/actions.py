"""Downtime actions in the player's own words."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any
from uuid import UUID, uuid4

from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext as _

from characters.models import Character, News
from characters.services import inbox
from chronicles.core.errors import Conflict
from chronicles.core.moments import earlier
from chronicles.core.services import enforce, log, reload_visible, required, service
from chronicles.core.shown import check_shown
from chronicles.models import Member, Role
from disciplines.models import DowntimeAction
from disciplines.queries import summaries
from disciplines.queries.budget import backgrounds_spent, before_deadline, budget_for, open_budgets
from disciplines.queries.casework import can_be_answered
from disciplines.services import casework, notifications
from disciplines.services.deciding import already_decided, decide, note_overruling
from rulebook.core.refusals import refuse
from rulebook.learning.checks import check_actions, check_active, check_not_own
from rulebook.story.casework import check_backgrounds, check_deadline

Status = DowntimeAction.Status


@service(Role.PLAYER)
def save_action(
    member: Member,
    /,
    character: Character,
    text: str,
    id: UUID | None = None,
    shown: str | None = None,
    **plan: Any,
) -> DowntimeAction:
    """Keeps a draft. A page names the `id` beforehand, so that all its saves go to one draft.

    `plan` is for `casework.plan`.
    """
    character = reload_visible(Character.objects.open_to(member), character)
    owner = {"chronicle_id": member.chronicle_id, "character": character, "by": member}
    action, _new = DowntimeAction.objects.get_or_create(owner, pk=id or uuid4())
    if (action.character_id, action.by_id) != (character.pk, member.pk):
        raise Http404
    if action.status != Status.DRAFT:
        raise Conflict(_("This action has been submitted already."))
    # Text that only goes on from the stored one loses nothing. So a page whose last save got no
    # answer, and whose `shown` is therefore old, can still save.
    if not text.startswith(action.text):
        check_shown(shown, summaries.of_draft_action(action))
    action.text = text
    casework.plan(member, action, **plan)
    action.save()
    return action


@service(Role.PLAYER)
def submit_action(
    member: Member, action: DowntimeAction, override: str = "", at: datetime | None = None
) -> DowntimeAction:
    """One that was written `at` an earlier time is for the period of that time, if it is open."""
    at = earlier(member, at)
    action = reload_visible(DowntimeAction.objects.visible_to(member), action)
    if action.status != Status.DRAFT:
        raise Conflict(_("This action has been submitted already."))
    character = action.character
    action.text = required(action.text, "text")
    then = open_budgets(character, at) if at else []
    budget = budget_for(then or open_budgets(character), 1)
    action.period = budget.period if budget else None
    spent = backgrounds_spent(character, action.period)
    broken = [
        *check_active(character.name, character.is_active),
        *check_actions(character.name, 1, budget.left if budget else None),
        *check_backgrounds(member.rules, character.sheet, action.backgrounds, spent),
    ]
    if at and budget and budget.closes_at < timezone.now():
        broken.append(refuse("deadline-passed", _("This action arrived after its deadline.")))
    note_overruling(action, enforce(member, broken, override))
    action.status = Status.PENDING
    action.created_at = timezone.now()
    action.save()
    notifications.action_submitted(member, action)
    return action


@service(Role.PLAYER)
def withdraw_action(member: Member, action: DowntimeAction, override: str = "") -> DowntimeAction:
    """A held answer is kept for staff. It is no obstacle, since the player must not know of it."""
    action = reload_visible(DowntimeAction.objects.visible_to(member), action)
    if action.status not in DowntimeAction.UNANSWERED:
        if action.status == Status.DRAFT:
            raise Conflict(_("This action has not been submitted."))
        raise already_decided(action)
    in_time = DowntimeAction.objects.filter(before_deadline()).contains(action)
    note_overruling(action, enforce(member, check_deadline(in_time), override))
    decide(member, action, Status.WITHDRAWN)
    return action


@service(Role.STORYTELLER)
def answer_action(
    member: Member,
    action: DowntimeAction,
    answer: str,
    hold: bool = False,
    override: str = "",
    shown: str | None = None,
) -> DowntimeAction:
    """Any storyteller may rewrite a held answer."""
    action = reload_visible(DowntimeAction.objects.submitted_to(member), action)
    if not can_be_answered(action):
        raise already_decided(action)
    check_shown(shown, summaries.of_answer(action))
    action.answer = required(answer, "answer")
    own = check_not_own(action.character.is_played_by(member))
    note_overruling(action, enforce(member, own, override))
    if action.unread_by == DowntimeAction.Reader.STAFF:
        action.unread_by = ""
        inbox.settle(action.pk, News.Kind.QUESTION)
    decide(member, action, Status.HELD if hold else Status.ANSWERED)
    return action


@service(Role.STORYTELLER)
def correct_answer(
    member: Member,
    action: DowntimeAction,
    answer: str,
    override: str = "",
    shown: str | None = None,
) -> DowntimeAction:
    """Replaces one that was sent. Its thread tells the player, and keeps the old one for staff."""
    action = reload_visible(DowntimeAction.objects.submitted_to(member), action)
    if action.status != Status.ANSWERED:
        raise Conflict(_("No answer to this action has been sent."))
    check_shown(shown, summaries.of_answer(action))
    answer = required(answer, "answer")
    if answer == action.answer:
        return action
    own = check_not_own(action.character.is_played_by(member))
    note_overruling(action, enforce(member, own, override))
    before = _("The answer before it was corrected: %(answer)s") % {"answer": action.answer}
    action.answer = answer
    action.save()
    casework.add_comment(member, action, before, staff_only=True)
    if not action.character.memories.filter(about=action.pk).exists():  # or she sees no change
        casework.add_comment(member, action, _("I have corrected the answer."))
    return action


@service(Role.STORYTELLER)
def release_answers(
    member: Member, characters: Iterable[Character | UUID] | None = None, shown: str | None = None
) -> int:
    """Those held for these characters, or for everybody."""
    held = DowntimeAction.objects.visible_to(member).held()
    if characters is not None:
        held = held.filter(character__in=characters)
    check_shown(shown, summaries.of_held(held))
    released = list(held.select_related("character"))
    now = timezone.now()
    for action in released:  # one by one, so that each becomes searchable for its player
        action.status = Status.ANSWERED
        action.decided_at = now
        action.save(update_fields=["status", "decided_at"])
        notifications.decided(member, action)
    if released:
        log(member, _("sent saved answers: %(n)d"), n=len(released))
    return len(released)
