from uuid import UUID

from django.contrib import messages
from django.db.models import Exists, OuterRef, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from characters.models import Character
from characters.queries.linked import with_names_of
from chronicles.core.links import to
from chronicles.models import Member, Permission
from chronicles.queries.names import named
from conflicts.models import Effect, Presence
from conflicts.queries.phone import known_effect
from conflicts.services import effects
from story.services.memories import write_belief
from web.common.pages import done, page, posted, show
from web.common.paging import paged
from web.night.forms.powers import EffectForm
from web.night.pages.base import override, questions, tap, tap_on


@page(Permission.RUN_SCENES, narrated=True)
def all_effects(request: HttpRequest, member: Member, past: bool = False) -> HttpResponse:
    found = Effect.objects.visible_to(member)
    found = found.order_by("-created_at", "id") if past else found.running()
    if words := request.GET.get("q", "").strip():
        parties = Character.objects.open_to(member).search(words)
        found = found.filter(
            named(found, "name", words) | Q(user__in=parties) | Q(target__in=parties)
        )
    about = Exists(Presence.objects.current().filter(character=OuterRef("user")))
    listed = paged(request, with_names_of(found.annotate(user_is_about=about), "user", "target"))
    context = {"page": listed, "past": past}
    return show(request, "night/effects.html", None, **context)


@page(narrated=True)
def effect(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    found = get_object_or_404(Effect.objects.visible_to(member), pk=id)
    known = known_effect(member, found)
    context = {"known": known, "effect": known.effect}
    context["is_current"] = Effect.objects.known_to(member).filter(pk=id).exists()
    return show(request, "night/effect.html", None, **context)


@tap(Permission.RUN_SCENES)
def believe(request: HttpRequest, member: Member, id: UUID) -> None:
    memory = write_belief(member, Effect(pk=id))
    facts = {"name": memory.character, "belief": memory.believes}
    if memory.believes:
        messages.success(request, _("%(name)s believes: “%(belief)s”") % facts)
    else:
        messages.success(request, _("%(name)s has been made to forget it.") % facts)


@page(Permission.RUN_SCENES, narrated=True)
def new(request: HttpRequest, member: Member) -> HttpResponse:
    form = EffectForm(posted(request), member, initial={"target": request.GET.get("target")})
    if form.is_valid():
        with form.catching():
            made = effects.add_effect(member, override=override(request), **form.effect())
            where = to(member, "scene", made.scene_id) if made.scene_id else to(member, "effects")
            return done(request, _("Added."), where)
    return show(request, "night/new_effect.html", form=form, **questions(form.refusals))


end = tap_on(Effect, effects.end_effect)
reveal = tap_on(Effect, effects.reveal_effect)
