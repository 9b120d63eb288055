"""What game night's pages share: live panels, and buttons that offer to overrule a refusal."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any
from uuid import UUID

from django.db.models import Model
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from chronicles.core.errors import Refused
from chronicles.core.links import to
from chronicles.models import Member, Role
from conflicts.queries.panels import PanelData
from rulebook.core.refusals import Refusal
from rulebook.play.challenges import THROWS
from web.common import live
from web.common.pages import View, back, button, done, show


def render_panel(member: Member, name: str, data: PanelData) -> live.Panel:
    return live.Panel(render_to_string(f"night/_{name}.html", data.context | {"member": member}))


def live_page(request: HttpRequest, member: Member, name: str, data: PanelData) -> HttpResponse:
    """Shows `night/NAME.html` round its panel `_NAME.html`, or to a poll the panel alone."""
    panel = render_panel(member, name, data)
    live.remember(request, member, data, panel.digest)
    if live.seen(request) == panel.digest:
        return HttpResponse(status=204)
    template = "night/_live.html" if live.seen(request) else f"night/{name}.html"
    return show(request, template, None, panel=panel, **data.context)


def params(request: HttpRequest) -> QueryDict:
    """A panel is one form, so each of its buttons carries its facts in the address."""
    both = request.GET.copy()
    both.update(request.POST)
    return both


def override(request: HttpRequest) -> str:
    """In a scene, overruling takes one tap and no reason."""
    if not request.POST.get("overrule"):
        return ""
    member: Member = request.member  # type: ignore[attr-defined]
    return _("A narrator’s call") if member.narration else _("A storyteller’s call")


def shown(request: HttpRequest) -> str | None:
    """A button's own comes before that of the form round it."""
    return request.GET.get("shown", request.POST.get("shown"))


def ruling(request: HttpRequest) -> dict[str, Any]:
    return {"override": override(request), "shown": shown(request)}


def outcome(request: HttpRequest) -> dict[str, Any]:
    """The result that was tapped, which a question about overruling carries as `asked`."""
    tapped = request.POST.get("outcome") or request.POST.get("asked")
    if tapped in THROWS:
        return {"throw": tapped}
    return {"succeeded": tapped == "worked"} if tapped in ("worked", "failed") else {}


def questions(refusals: Iterable[Refusal]) -> dict[str, Any]:
    refusals = list(refusals)
    return {"refusals": refusals, "only_focus": {x.code for x in refusals} == {"no-focus"}}


def back_to_play(member: Member, scene_id: UUID | None) -> str:
    on_board = member.runs_scenes and scene_id
    return to(member, "scene", scene_id) if on_board else to(member, "tonight")


def gone(request: HttpRequest, way_back: str) -> HttpResponse:
    """The same answer whether the character is hidden, has left or does not exist."""
    return show(request, "night/gone.html", 404, back=way_back)


def tap(role: str = Role.PLAYER) -> Callable[[Callable[..., str | None]], View]:
    """A button that leads back to where it was pressed, unless the view returns an address."""

    def decorate(view: Callable[..., str | None]) -> View:
        @button(role, narrated=True)
        @wraps(view)
        def tapped(request: HttpRequest, member: Member, **path: Any) -> HttpResponse:
            try:
                return done(request, "", view(request, member, **path) or back(request, member))
            except Refused as refused:
                own = ("csrfmiddlewaretoken", "once", "next")
                sent = [
                    (x, y) for x, values in request.POST.lists() if x not in own for y in values
                ]
                context = {"sent": sent, "back": back(request, member)}
                context |= questions(refused.refusals)
                return show(request, "night/question.html", 422, **context)
            except Http404:
                return gone(request, back(request, member))

        return tapped

    return decorate


def tap_on(model: type[Model], change: Callable[..., object], role: str = Role.PLAYER) -> View:
    """A `tap` that only hands the record in its URL to a service."""

    def view(request: HttpRequest, member: Member, id: UUID) -> None:
        change(member, model(pk=id))

    return tap(role)(view)
