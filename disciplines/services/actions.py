"""Downtime actions in the player's own words."""

from uuid import UUID, uuid4

from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext as _

from characters.models import Character
from chronicles.errors import Conflict
from chronicles.models import Member, Role
from chronicles.writing import enforce, fresh, log, required, service
from disciplines import nudges
from disciplines.budget import budget_for, open_budgets
from disciplines.models import DowntimeAction
from disciplines.services.deciding import already_decided, check_undecided, decide
from rulebook.learning import check_actions, check_active, check_not_own

Status = DowntimeAction.Status


@service(Role.PLAYER)
def save_action(
    member: Member, character: Character, text: str, id: UUID | None = None, seen: str | None = None
) -> DowntimeAction:
    """Keeps a draft. A page names the `id` beforehand, so that all its saves go to one draft.

    `seen` is the text that the writer last knew it to have.
    """
    character = fresh(Character.objects.open_to(member), character)
    owner = {"chronicle_id": member.chronicle_id, "character": character, "by": member}
    action, _new = DowntimeAction.objects.get_or_create(owner, pk=id or uuid4())
    if (action.character_id, action.by_id) != (character.pk, member.pk):
        raise Http404
    if action.status != Status.DRAFT:
        raise Conflict(_("This action has been submitted already."))
    if seen is not None and action.text != seen and not text.startswith(action.text):
        raise Conflict(_("This draft was changed elsewhere. Reload to see that, or submit this."))
    action.text = text
    action.save()
    return action


@service(Role.PLAYER)
def submit_action(member: Member, action: DowntimeAction, override: str = "") -> DowntimeAction:
    action = fresh(DowntimeAction.objects.visible_to(member), action)
    if action.status != Status.DRAFT:
        raise Conflict(_("This action has been submitted already."))
    character, action.text = action.character, required(action.text, "text")
    budget = budget_for(open_budgets(character), 1)
    broken = [
        *check_active(character.name, character.is_active),
        *check_actions(character.name, 1, budget.left if budget else None),
    ]
    if overruled := enforce(member, broken, override).reason:
        log(member, _("let %(name)s take an action: %(why)s"), name=character, why=overruled)
    action.period = budget.period if budget else None
    action.status, action.created_at = Status.PENDING, timezone.now()
    action.save()
    nudges.staff(member)
    return action


@service(Role.PLAYER)
def withdraw_action(member: Member, action: DowntimeAction) -> DowntimeAction:
    """A held answer is kept for staff. It is no obstacle, since the player must not know of it."""
    action = fresh(DowntimeAction.objects.visible_to(member), action)
    if action.status not in DowntimeAction.UNANSWERED:
        if action.status == Status.DRAFT:
            raise Conflict(_("This action has not been submitted."))
        raise already_decided(action)
    decide(member, action, Status.WITHDRAWN)
    return action


@service(Role.STORYTELLER)
def answer_action(
    member: Member, action: DowntimeAction, answer: str, hold: bool = False, override: str = ""
) -> DowntimeAction:
    """Whoever holds an answer may rewrite it."""
    action = fresh(DowntimeAction.objects.visible_to(member).exclude(status=Status.DRAFT), action)
    if not (action.status == Status.HELD and action.decided_by_id == member.pk):
        check_undecided(action)
    character, action.answer = action.character, required(answer, "answer")
    if overruled := enforce(member, check_not_own(character.is_played_by(member)), override).reason:
        log(member, _("answered for their own %(name)s: %(why)s"), name=character, why=overruled)
    decide(member, action, Status.HELD if hold else Status.ANSWERED)
    return action


@service(Role.STORYTELLER)
def release_answers(member: Member) -> int:
    held = member.chronicle.downtime_actions.filter(status=Status.HELD)
    nudges.players(member, "answer", held.values_list("character__player", flat=True))
    if released := held.update(status=Status.ANSWERED):
        log(member, _("released held answers: %(n)d"), n=released)
    return released
