from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from chronicles.models import Member
from conflicts.models import Effect
from conflicts.queries import following
from conflicts.queries.panels import PanelData
from conflicts.services.following import follow_scene
from web.common.pages import done, page, posted
from web.night.forms.scenes import FollowForm
from web.night.pages.base import live_page


@page(narrated=True)
def follow(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    effect = get_object_or_404(Effect.objects.visible_to(member), pk=id)
    if not effect.lets_follow(member):
        raise Http404
    form = FollowForm(posted(request), member)
    if form.is_valid():
        with form.catching():
            follow_scene(
                member, effect, "" if "stop" in request.POST else form.cleaned_data["code"]
            )
            return done(request, "", request.path)
    place = following.followed(member, effect)
    context: dict[str, object] = {"effect": effect, "place": place, "form": form}
    context["is_at_work"] = bool(place) or following.is_at_work(member, effect)
    until = place.until if place else None
    return live_page(request, member, "following", PanelData(context, until))
