"""Putting narrators in scenes, lending them characters, and what they ask the storytellers."""

from collections.abc import Collection
from uuid import UUID

from django.core.exceptions import PermissionDenied, ValidationError
from django.utils.translation import gettext as _

from chronicles.core.errors import Conflict
from chronicles.core.services import log, reload_visible, required, service
from chronicles.models import Member, Permission, Role
from conflicts.models import Loan, Narrator, Question, Scene
from conflicts.queries.narrating import lendable, narrators_of
from conflicts.services.deeds import open_scene

MAX_NARRATORS = 20
MAX_LENT = 300
MAX_WAITING = 10


def _check_may_narrate(scene: Scene, narrator: Member) -> None:
    if own := scene.presences.filter(character__player=narrator).first():
        message = _("%(who)s plays %(name)s, who is in this scene, and so cannot narrate it.")
        raise ValidationError({"narrators": message % {"who": narrator, "name": own.character}})


@service(Role.STORYTELLER)
def set_narrators(member: Member, scene: Scene, narrators: Collection[UUID]) -> Scene:
    scene = open_scene(member, scene)
    wanted = list(narrators_of(member).filter(pk__in=narrators))
    if len(wanted) < len(set(narrators)):
        raise ValidationError({"narrators": _("Choose members who have the narrator’s duty.")})
    for gone in scene.narrators.exclude(member__in=wanted).select_related("member"):
        gone.delete()
        log(member, _("took %(who)s off the scene %(scene)s"), who=gone.member, scene=scene)
    there = set(scene.narrators.values_list("member", flat=True))
    for narrator in wanted:
        if narrator.pk not in there:
            _check_may_narrate(scene, narrator)
            Narrator.objects.create(chronicle_id=scene.chronicle_id, scene=scene, member=narrator)
            log(member, _("asked %(who)s to narrate %(scene)s"), who=narrator, scene=scene)
    return scene


@service(Role.STORYTELLER)
def lend(member: Member, narrator: Member, lent: Collection[UUID]) -> Member:
    """These replace all that is lent to her. One who is in a scene of hers stays there."""
    narrator = reload_visible(narrators_of(member), narrator)
    loans = Loan.objects.filter(narrator=narrator)
    new = set(lent) - set(loans.values_list("character", flat=True))
    found = list(lendable(member).filter(pk__in=new))
    if len(found) < len(new):
        raise ValidationError({"lent": _("Choose storyteller characters who are in play.")})
    for loan in loans.exclude(character__in=lent).select_related("character"):
        loan.delete()
        log(member, _("took %(name)s back from %(who)s"), name=loan.character, who=narrator)
    for character in found:
        Loan.objects.create(chronicle=member.chronicle, character=character, narrator=narrator)
        log(member, _("lent %(name)s to %(who)s"), name=character, who=narrator)
    return narrator


@service(Permission.RUN_SCENES)
def ask(member: Member, scene: Scene, text: str) -> Question:
    if not member.narration:
        raise PermissionDenied(_("Only a scene’s narrator asks the storytellers."))
    scene = open_scene(member, scene)
    if Question.objects.visible_to(member).waiting().count() >= MAX_WAITING:
        raise Conflict(_("Many of your questions are waiting. Go and find a storyteller."))
    text = required(text, "text")
    return Question.objects.create(chronicle=member.chronicle, scene=scene, by=member, text=text)


def _unanswered(member: Member, question: Question) -> Question:
    question = reload_visible(Question.objects.visible_to(member), question)
    if question.answered_by:
        raise Conflict(_("%(who)s has answered that already.") % {"who": question.answered_by})
    return question


@service(Role.STORYTELLER)
def answer(member: Member, question: Question, answer: str) -> Question:
    question = _unanswered(member, question)
    open_scene(member, question.scene)
    question.answer = required(answer, "answer")
    question.answered_by = member
    question.save(update_fields=["answer", "answered_by"])
    return question


@service(Permission.RUN_SCENES)
def withdraw(member: Member, question: Question) -> None:
    question = _unanswered(member, question)
    if question.by_id != member.pk:
        raise PermissionDenied(_("Only the narrator who asked can withdraw it."))
    question.delete()
