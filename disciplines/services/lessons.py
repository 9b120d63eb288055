"""A teacher's answer. Their sheet is checked only now, so that no refusal shows it to others."""

from django.utils.translation import gettext as _

from characters.models import Character, News
from characters.services import inbox
from chronicles.core.errors import Conflict
from chronicles.core.services import enforce, reload_visible, service
from chronicles.models import Member, Role
from disciplines.models import Request
from disciplines.queries.budget import budget_in
from disciplines.services.deciding import check_undecided
from disciplines.services.learning import send_back
from rulebook.learning.checks import check_actions, check_active, check_not_own, check_teacher


def _asked(member: Member, request: Request) -> tuple[Request, Character]:
    request = reload_visible(Request.objects.known_to(member), request)
    if not (request.teacher and request.teacher.is_played_by(member)):
        member.require(Role.STORYTELLER)
    if not request.teacher:
        raise Conflict(_("This request asks for no lesson."))
    check_undecided(request)
    return request, request.teacher


def _check_unanswered(request: Request) -> None:
    if request.consented_by:
        raise Conflict(_("Already decided by %(who)s: agreed.") % {"who": request.consented_by})


@service(Role.PLAYER)
def consent_to_teach(member: Member, request: Request, override: str = "") -> Request:
    request, teacher = _asked(member, request)
    _check_unanswered(request)
    broken = [
        *check_not_own(request.character.is_played_by(member) and not teacher.is_played_by(member)),
        *check_active(teacher.name, teacher.is_active),
        *check_teacher(member.rules, teacher.sheet, request.purchase.slug),
    ]
    if teacher.player_id and request.period:  # a storyteller character has no budget to teach from
        broken += check_actions(teacher.name, 1, budget_in(teacher, request.period).left)
    request.lesson_override = enforce(member, broken, override).reason
    request.consented_by = member
    request.save()
    inbox.settle(request.pk, News.Kind.LESSON)
    return request


@service(Role.PLAYER)
def decline_to_teach(member: Member, request: Request) -> Request:
    request, _teacher = _asked(member, request)
    _check_unanswered(request)
    return send_back(member, request, Request.Status.REJECTED, _("The teacher declined."))


@service(Role.PLAYER)
def withdraw_consent(member: Member, request: Request) -> Request:
    """Until the dot is approved. Teacher and learner both get their actions back."""
    request, _teacher = _asked(member, request)
    if not request.consented_by:
        raise Conflict(_("Nobody has agreed to this lesson."))
    return send_back(member, request, Request.Status.REJECTED, _("The teacher has withdrawn."))
