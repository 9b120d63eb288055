from collections.abc import Iterable
from dataclasses import replace
from typing import Any
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from characters.models import Character
from characters.queries.layout import lay_out
from chronicles.core.links import to
from chronicles.models import Member, Permission, Role
from conflicts.models import Question, Scene
from conflicts.queries.narrating import narrators_in, narrators_of, with_work
from conflicts.queries.states import state_of
from conflicts.services import narrators
from web.common.pages import done, page, posted, show
from web.night.forms.narrators import AnswerForm, LoansForm, NarratorsForm, QuestionForm
from web.night.pages.base import tap, tap_on

ANSWERS_SHOWN = 3


def _questions(member: Member) -> Any:
    found = Question.objects.visible_to(member)
    return found.select_related("scene", "by__user", "answered_by__user")


def open_questions(member: Member) -> list[Question]:
    return list(_questions(member).waiting().order_by("created_at", "id"))


def waiting_questions(member: Member, scenes: Iterable[Scene]) -> list[Question]:
    return open_questions(member) if any(x.narrated for x in scenes) else []


def of_scene(member: Member, scene: Scene) -> dict[str, Any]:
    """A board's narrators, their questions that wait, and the latest answers."""
    if not scene.narrated:
        return {}
    asked = list(_questions(member).filter(scene=scene))
    return {
        "narrators": narrators_in(member, [scene])[scene.pk],
        "questions": [x for x in reversed(asked) if not (x.answered_by_id or scene.ended_at)],
        "answers": [x for x in asked if x.answered_by_id][:ANSWERS_SHOWN],
    }


@page(Role.STORYTELLER)
def listing(request: HttpRequest, member: Member) -> HttpResponse:
    return show(request, "night/narrators.html", narrators=with_work(narrators_of(member)))


@page(Role.STORYTELLER, edits=True)
def loans(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    narrator = get_object_or_404(narrators_of(member), pk=id)
    form = LoansForm(posted(request), member, narrator)
    if form.is_valid():
        with form.catching():
            narrators.lend(member, narrator, **form.cleaned_data)
            return done(request, _("Saved."), to(member, "narrators"))
    return show(request, "night/loans.html", form=form, narrator=narrator)


@page(Role.STORYTELLER, edits=True)
def choose(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    scene = get_object_or_404(Scene.objects.visible_to(member), pk=id)
    everybody = narrators_of(member)
    playing_here = list(everybody.filter(characters__presences__scene=scene).distinct())
    offered = [x for x in everybody if x not in playing_here]
    form = NarratorsForm(posted(request), offered, narrators_in(member, [scene])[scene.pk])
    if form.is_valid():
        with form.catching():
            narrators.set_narrators(member, scene, **form.cleaned_data)
            return done(request, _("Saved."), to(member, "scene", id))
    context = {"scene": scene, "offered": offered, "playing_here": playing_here}
    return show(request, "night/scene_narrators.html", None, form=form, **context)


@page(Permission.RUN_SCENES, narrated=True)
def sheet(request: HttpRequest, member: Member, id: UUID, character_id: UUID) -> HttpResponse:
    """The ratings of a storyteller character in her scene, without its story or notes."""
    scene = get_object_or_404(Scene.objects.visible_to(member), pk=id)
    here = Character.objects.open_to(member).filter(presences__scene=scene)
    character = get_object_or_404(here, pk=character_id)
    if not character.is_storytellers:
        raise Http404
    whole = lay_out(member.rules, character, state=state_of(member.rules, character))
    layout = replace(whole, concept="", particulars={})
    context = {"scene": scene, "character": character.public, "layout": layout}
    return show(request, "night/lent_sheet.html", None, **context)


@page(Permission.RUN_SCENES, narrated=True)
def ask(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    scene = get_object_or_404(Scene.objects.visible_to(member), pk=id)
    form = QuestionForm(posted(request))
    if form.is_valid():
        with form.catching():
            narrators.ask(member, scene, **form.cleaned_data)
            return done(request, _("Asked. The answer will show here."), to(member, "scene", id))
    return show(request, "night/ask.html", form=form, scene=scene)


@page(Role.STORYTELLER)
def answer(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    question = get_object_or_404(_questions(member), pk=id)
    form = AnswerForm(posted(request))
    if form.is_valid():
        with form.catching():
            narrators.answer(member, question, **form.cleaned_data)
            return done(request, _("Answered."), to(member, "tonight"))
    return show(request, "night/answer.html", form=form, question=question)


@tap(Role.STORYTELLER)
def come(request: HttpRequest, member: Member, id: UUID) -> str:
    question = narrators.answer(member, Question(pk=id), _("I am on my way."))
    return to(member, "scene", question.scene_id)


withdraw = tap_on(Question, narrators.withdraw, Permission.RUN_SCENES)
