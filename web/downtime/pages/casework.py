"""Where staff answer actions, and release what they have held."""

from uuid import UUID

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from characters.models import Character
from characters.queries.layout import in_lines, lay_out
from chronicles.core.links import to
from chronicles.models import Member, Role
from disciplines.models import DowntimeAction
from disciplines.queries import summaries
from disciplines.queries.casework import (
    can_be_answered,
    next_after,
    plan_of,
    same_target,
    to_answer,
)
from disciplines.services import actions, casework
from rulebook.core.dice import size
from rulebook.story.casework import suggested_pools
from story.models import Plot
from story.queries.notices import audience_in_words, held_for, held_lines, reaches_anybody
from story.services.notices import release_held
from web.common.pages import back, button, cleaned, done, page, posted, show
from web.downtime.forms.actions import AnswerForm, AssignForm
from web.story.forms.plots import LinkForm

EARLIER = 8


def _onward(member: Member, action: DowntimeAction) -> str:
    if following := next_after(member, action):
        return to(member, "answer-action", following)
    held = DowntimeAction.objects.visible_to(member).held().exists()
    return to(member, "release-answers") if held else to(member, "downtime") + "?tab=actions"


@page(Role.STORYTELLER)
def answer(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    submitted = DowntimeAction.objects.submitted_to(member)
    action = get_object_or_404(submitted.select_related("character__player__user", "target"), pk=id)
    form = AnswerForm(posted(request), initial={"answer": action.answer})
    if form.is_valid():
        with form.catching():
            shown = request.POST.get("shown")
            if "correct" in request.POST:
                data = form.cleaned_data
                actions.correct_answer(member, action, data["answer"], data["override"], shown)
                return done(request, _("Corrected."), request.path)
            saved = actions.answer_action(member, action, **form.cleaned_data, shown=shown)
            message = f"{action.character}: {saved.get_status_display().lower()}."
            return done(request, message, _onward(member, action))
        action.refresh_from_db()
    character = action.character
    rules = member.rules
    layout = lay_out(rules, character)
    pools = suggested_pools(rules, character.sheet, action.kind)
    return show(
        request,
        "downtime/answer.html",
        action=action,
        form=form,
        is_open=can_be_answered(action),
        correcting="correct" in request.POST,
        is_altered=character.memories.filter(about=action.pk).exists(),
        summary=summaries.of_answer(action),
        plan=plan_of(member, action),
        comments=action.comments.visible_to(member),
        unread=action.unread_by == action.reader(member),
        lineage=layout.lineage,
        ratings=in_lines(layout),
        pools=[(parts, size(parts)) for parts in pools],
        earlier=submitted.filter(character=character).exclude(pk=id).reverse()[:EARLIER],
        rivals=same_target(action),
        plots=Plot.objects.visible_to(member)
        .filter(Q(actions=action) | Q(characters=character))
        .distinct(),
        link=LinkForm(None, member),
        assign=AssignForm(None, member, initial={"to": action.assigned_to_id}),
        following=next_after(member, action),
        left=to_answer(member).count(),
    )


@button(Role.STORYTELLER)
def assign(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    casework.assign_action(
        member, DowntimeAction(pk=id), **cleaned(AssignForm(request.POST, member))
    )
    return done(request, _("Saved."), back(request, member))


@page(Role.STORYTELLER)
def release(request: HttpRequest, member: Member) -> HttpResponse:
    words = (request.POST.get("q") or request.GET.get("q", "")).strip()
    named = Character.objects.open_to(member).search(words) if words else None
    if request.method == "POST":
        answers, notices = release_held(member, named, request.POST.get("shown"))
        message = _("Answers sent: %(n)d.") % {"n": answers}
        message += " " + _("Notices and rumours: %(n)d.") % {"n": notices} if notices else ""
        return done(request, message, to(member, "downtime") + "?tab=actions")
    held, unsent = held_for(member, named)
    return show(
        request,
        "downtime/release.html",
        words=words,
        summary=held_lines(member, held, unsent),
        answers=held.select_related("character"),
        notices=[(x, audience_in_words(member, x), reaches_anybody(member, x)) for x in unsent],
        unanswered=DowntimeAction.objects.visible_to(member).filter(status="pending").count(),
    )
