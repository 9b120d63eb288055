from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from characters.models import Character
from chronicles.core.errors import Conflict, Refused
from chronicles.core.links import to
from chronicles.models import Member, Permission
from conflicts.models import Clash, Scene
from conflicts.models.effects import EndReason
from conflicts.queries import lineup, sight
from conflicts.queries.panels import PanelData
from conflicts.queries.waiting import with_sides
from conflicts.queries.wording import DURATIONS, clash_lines, pool_lines, round_line
from conflicts.services import clashes
from rulebook.play.challenges import THROWS
from rulebook.play.clash import MAX_CONTESTANTS
from web.common.pages import cleaned, done, is_htmx, page, show
from web.common.paging import paged
from web.night.forms import clash as forms
from web.night.pages.base import (
    live_page,
    outcome,
    override,
    params,
    questions,
    ruling,
    tap,
    tap_on,
)
from web.night.pages.waited import came_too_late


def _candidates(member: Member, scenes: list[UUID], words: str) -> dict[str, Any]:
    """Those of the board that she came from, until she searches."""
    scene = Scene.objects.visible_to(member).filter(pk__in=scenes).first()
    if scene and not words:
        return {"scene": scene, "candidates": sight.present_in(member, scene).active()}
    found = sight.candidates(member, words)
    return {"scene": scene, "candidates": found, "more_candidates": found.has_next}


@page(Permission.RUN_SCENES, narrated=True)
def new(request: HttpRequest, member: Member) -> HttpResponse:
    if came_too_late(request, member, ()):
        return done(request, "", to(member, "tonight"))
    data = request.POST or request.GET
    rules = member.rules
    rows = forms.side_forms(member, data)
    sides = {row: row.side() for row in rows if row.is_valid()}
    context: dict[str, Any] = {"rows": rows, "q": "" if "add" in data else data.get("q", "")}
    contestants = []
    how = request.POST.get("how")
    try:
        for place, (row, side) in enumerate(sides.items()):
            row.contestant = lineup.contestant(rules, side, place)
            contestants.append(row.contestant)
        if (named := len(forms.named_sides(data))) > MAX_CONTESTANTS:
            lineup.check_number(named)
        if len(sides) == len(rows) and how:
            options: dict[str, Any] = {"wait": how == "wait", "override": override(request)}
            if how in THROWS:
                options["throw"] = how
            made = clashes.call_clash(member, list(sides.values()), **options)
            return done(request, "", to(member, "clash", made.pk))
        if len(contestants) > 1:
            lineup.check_pools(contestants)
    except Refused:
        pass  # the preview below names them
    except (Conflict, ValidationError) as error:
        context["faults"] = getattr(error, "messages", [str(error)])
    if len(contestants) > 1 and "faults" not in context:
        context["contestants"] = lineup.with_chances(rules, contestants)

    context |= questions(lineup.refusals(rules, contestants))
    context |= _candidates(member, forms.ids(data.getlist("scene")), context["q"]) | {
        "chosen": [row.character for row in rows],
        "bases": forms.bases(member),
        "durations": DURATIONS.items(),
        "modifiers": forms.MODIFIERS,
    }
    template = "night/new_clash.html" + ("#lineup" if is_htmx(request) else "")
    return show(request, template, 400 if how else 200, **context)


@page(Permission.RUN_SCENES, narrated=True)
def past(request: HttpRequest, member: Member) -> HttpResponse:
    found = Clash.objects.visible_to(member).exclude(status=Clash.Status.DISMISSED)
    return show(request, "night/clashes.html", page=paged(request, with_sides(member, found)))


def _clash(member: Member, id: UUID) -> Any:
    return get_object_or_404(with_sides(member, Clash.objects.visible_to(member)), pk=id)


def _panel_context(member: Member, clash: Any) -> dict[str, Any]:
    if not member.runs_scenes:
        return {"clash": clash}
    if not clash.is_waiting:
        lost = clash.contestants.filter(
            effect__ended_how=EndReason.CLASH, effect__ended_by=clash.ended_by
        )
        pierced = clash.piercings.select_related("effect__target", "seer")
        return {"clash": clash, "lost": lost.select_related("effect__target"), "pierced": pierced}
    tied = lineup.still_in(lineup.with_chances(member.rules, clash.sides))
    length = forms.LengthForm()
    length.set_choices(character=[(x.character_id, x.character) for x in tied])
    return {
        "clash": clash,
        "tied": tied,
        "lines": clash_lines(clash.sides),
        "pools": pool_lines(clash.sides),
        "round": round_line(clash.sides),
        "typed": forms.SuccessesForm(None, tied),
        "length": length,
    }


def _ruling(request: HttpRequest) -> dict[str, Any]:
    """The forms under the panel were made for one round, and take the pools from the panel."""
    seen = ruling(request)
    if seen["shown"] and "round" in request.POST:
        seen["shown"] += "\n" + request.POST["round"]
    return seen


@page(narrated=True)
def clash(request: HttpRequest, member: Member, id: UUID) -> HttpResponse:
    """A POST brings one round's successes, from real dice."""
    faulty = {}
    if request.method == "POST":
        member.require(Permission.RUN_SCENES)
        waiting = _clash(member, id)
        typed = forms.SuccessesForm(request.POST, lineup.still_in(waiting.sides))
        if typed.is_valid():
            with typed.catching():
                clashes.settle_clash(member, waiting, typed.successes(), **_ruling(request))
                return done(request, "", request.path)
        faulty = {"typed": typed} | questions(typed.refusals)
    context = _panel_context(member, _clash(member, id)) | faulty
    return live_page(request, member, "clash", PanelData(context))


@tap(Permission.RUN_SCENES)
def settle(request: HttpRequest, member: Member, id: UUID) -> str:
    winner = None
    if "winner" in request.POST:
        winner = Character(pk=cleaned(forms.WinnerForm(request.POST))["winner"])
    throw = outcome(request).get("throw")
    clashes.settle_clash(member, Clash(pk=id), winner=winner, throw=throw, **_ruling(request))
    return to(member, "clash", id)


@tap()
def side(request: HttpRequest, member: Member, id: UUID) -> None:
    clash = _clash(member, id)
    data = cleaned(forms.SideChangeForm(params(request)))
    character = Character(pk=data.pop("character"))
    changes = {field: value for field, value in data.items() if value not in (None, "")}
    clashes.change_side(member, clash, character, override(request), **changes)


dismiss = tap_on(Clash, clashes.dismiss_clash, Permission.RUN_SCENES)
