from uuid import UUID

from django.http import HttpRequest, HttpResponse

from characters.models import Character
from chronicles.core.links import to
from chronicles.models import Member
from conflicts.models import Attention, Scene
from conflicts.queries import sight
from conflicts.services import attention
from web.common.pages import cleaned, page, show
from web.night.forms.scenes import AttentionForm
from web.night.pages.base import gone, override, params, tap, tap_on
from web.night.pages.scenes import visible_scene


@page(narrated=True)
def meet(request: HttpRequest, member: Member, id: UUID, character_id: UUID) -> HttpResponse:
    """What a player can say has passed between their character and another."""
    scene = visible_scene(member, id)
    here = sight.present_in(member, scene)
    if not (other := here.filter(pk=character_id).first()):
        return gone(request, to(member, "tonight"))
    own = here.filter(player=member).exclude(pk=other.pk)
    return show(request, "night/meet.html", scene=scene, other=other, own=own)


@tap()
def record(request: HttpRequest, member: Member, id: UUID) -> str:
    data = cleaned(AttentionForm(params(request)))
    data |= {name: Character(pk=data[name]) for name in ("character", "on")}
    attention.record_attention(member, Scene(pk=id), override=override(request), **data)
    return to(member, "scene", id) if member.runs_scenes else to(member, "tonight")


concede = tap_on(Attention, attention.concede_attention)
reveal = tap_on(Attention, attention.reveal_attention)
end = tap_on(Attention, attention.end_attention)
