from uuid import UUID

from django.http import HttpRequest, HttpResponse

from chronicles.core.links import to
from chronicles.models import Member, Permission
from conflicts.models import Scene
from conflicts.queries import sight
from conflicts.services import combat
from web.common.pages import cleaned, done, page, posted, show
from web.night.forms.challenges import StockForm
from web.night.forms.scenes import OrderForm
from web.night.pages.base import params, shown, tap
from web.night.pages.scenes import visible_scene


@page(Permission.RUN_SCENES, edits=True, narrated=True)
def order(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    scene = visible_scene(member, id)
    form = OrderForm(
        posted(request),
        member.rules,
        list(sight.present_in(member, scene).active()),
        scene.combat(),
    )
    if form.is_valid():
        with form.catching():
            combat.set_order(member, scene, form.order())
            return done(request, "", to(member, "scene", id))
    return show(request, "night/order.html", form=form, scene=scene)


@tap(Permission.RUN_SCENES)
def advance(request: HttpRequest, member: Member, id: UUID) -> None:
    combat.advance(member, Scene(pk=id), shown=shown(request))


@tap(Permission.RUN_SCENES)
def go_back(request: HttpRequest, member: Member, id: UUID) -> None:
    combat.go_back(member, Scene(pk=id), shown=shown(request))


@tap(Permission.RUN_SCENES)
def end(request: HttpRequest, member: Member, id: UUID) -> None:
    combat.end_combat(member, Scene(pk=id), shown(request))


@page(Permission.RUN_SCENES, narrated=True)
def stock(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    return show(request, "night/stock.html", scene=visible_scene(member, id))


@tap(Permission.RUN_SCENES)
def add_stock(request: HttpRequest, member: Member, id: UUID) -> str:
    combat.add_stock(member, Scene(pk=id), **cleaned(StockForm(params(request))))
    return to(member, "scene", id)
