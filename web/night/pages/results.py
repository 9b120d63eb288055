"""The last step of an act: the figures, and the buttons that settle or propose it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import urlencode
from django.utils.translation import gettext as _

from characters.models import Character
from chronicles.core.services import parse
from chronicles.models import Member
from conflicts.models import Aim, Scene
from conflicts.queries import parties, previews, situation
from conflicts.queries.loading import snapshot_of
from conflicts.queries.parties import AttackOption
from conflicts.queries.recent import has_just_done
from conflicts.services import activations, challenges
from rulebook.core.words import title
from rulebook.play import durations, workings
from rulebook.play.challenges import Attempt
from rulebook.play.rolls import is_against_another
from rulebook.play.using import Choices
from rulebook.rulesets.catalogue import Power
from web.common.pages import done, show
from web.night.forms.acting import ResultForm
from web.night.forms.challenges import TermsForm
from web.night.forms.powers import UseForm
from web.night.pages.base import back_to_play, outcome, override, params, questions, shown
from web.night.pages.challenges import report_challenge
from web.night.pages.powers import answers, report_power


@dataclass
class Act:
    """What the steps have settled so far. It is one of `power`, `attack` and `test`."""

    path: str
    character: Character
    scene: Scene | None
    power: Power | None = None
    attack: AttackOption | None = None
    test: str = ""
    targets: list[Character] = field(default_factory=list)
    others: list[Character] = field(default_factory=list)  # who else could be chosen
    is_searched: bool = False  # they come from a search, and not from a scene
    has_more: bool = False

    @property
    def name(self) -> str:
        chosen = self.power or self.attack
        if chosen:
            return chosen.name
        return _("Attribute + Skill") if self.test == "traits" else title(self.test)

    @property
    def key(self) -> str:
        """As its `Option` has it. A test has none."""
        if self.power:
            return self.power.slug
        return self.attack.key if self.attack else ""

    @property
    def takes_targets(self) -> bool:
        return self.test in ("", "traits")

    @property
    def may_be_on_herself(self) -> bool:
        """As when she heals her own wounds."""
        power = self.power
        return bool(power and workings.is_for_a_target(power) and not is_against_another(power))

    @property
    def asks_whom(self) -> bool:
        """A power that nobody resists is taken to be on its user, until she says otherwise."""
        if not self.power:
            return self.takes_targets
        return is_against_another(self.power) or self.may_be_on_herself

    @property
    def query(self) -> list[tuple[str, str]]:
        named = {
            "character": self.character.pk,
            "scene": self.scene and self.scene.pk,
            "power": self.power and self.power.slug,
            "attack": self.attack and self.attack.key,
            "test": self.test,
        }
        chosen = [(name, str(x)) for name, x in named.items() if x]
        return chosen + [("target", str(x.pk)) for x in self.targets]

    @property
    def address(self) -> str:
        return f"{self.path}?{urlencode(self.query)}"

    @property
    def result_address(self) -> str:
        return self.address if self.targets else f"{self.address}&nobody=on"


def _scene(member: Member, act: Act, targets: Sequence[Character]) -> Scene | None:
    """Staff who came from no board act in the scene that all of them share."""
    if act.scene or not member.runs_scenes:
        return act.scene
    return situation.scene_for(member, act.character, *targets)


def _shown(request: HttpRequest, form: ResultForm) -> str | None:
    return shown(request) if form.was_drawn() else None


def _is_tapped(request: HttpRequest, form: ResultForm) -> bool:
    return request.method == "POST" and form.is_valid()


def _show(
    request: HttpRequest, member: Member, act: Act, form: ResultForm, **context: Any
) -> HttpResponse:
    if "preview" in context:
        form.offer(context["preview"].ticks)
    context |= questions(form.refusals)
    # Back leads here from a result, and staff need nobody's agreement to record it again.
    if member.runs_scenes and act.key:
        context["is_repeat"] = has_just_done(act.character, act.key, context["targets"])
    return show(request, "night/act/result.html", None, act=act, form=form, **context)


def _worked_out(act: Act, form: ResultForm) -> HttpResponse:
    """With no script, a button asks for the figures."""
    return redirect(f"{act.result_address}&{form.as_query()}")


def _use(
    request: HttpRequest, member: Member, form: UseForm, targets: Sequence[Character]
) -> dict[str, Any]:
    """What `use_power` is told."""
    given = form.given() | answers(request)
    given.pop("also", None)
    for name, tick in (("relenting", "relent"), ("resisting", "resist")):
        given[name] = targets if given.pop(tick, False) else []
    if not member.runs_scenes:  # her only button that names no result is the secret one
        given["openly"] = bool(targets and request.POST.get("outcome"))
    return given


def power_result(
    request: HttpRequest, member: Member, act: Act, power: Power, targets: Sequence[Character]
) -> HttpResponse:
    user = act.character
    others = [x for x in targets if x != user]
    form = UseForm(params(request), member, power, bool(others), act.others)
    if "work-out" in request.POST:
        return _worked_out(act, form)
    given = _use(request, member, form, others)
    if _is_tapped(request, form):
        with form.catching():
            said: dict[str, Any] = {"scene": act.scene, "shown": _shown(request, form), **given}
            use = activations.use_power(member, user, power.slug, targets, **said)
            way_on = report_power(request, member, use) or back_to_play(member, use.scene_id)
            return done(request, "", way_on)

    scene = _scene(member, act, targets)
    choices = Choices(**{x.name: given[x.name] for x in fields(Choices) if x.name in given})
    aims = [
        Aim(target=x, relents=x in given["relenting"], resists=x in given["resisting"])
        for x in targets
    ]
    preview = previews.of_power(member, user, power, aims, scene, choices)
    is_always_on = workings.has_nothing_to_use(power) and not (preview.throws or preview.is_rolled)
    return _show(
        request,
        member,
        act,
        form,
        preview=preview,
        targets=targets,
        is_on_others=bool(others),
        power=power,
        lasts=durations.of(member.rules, power),
        unattending=preview.unattending,
        is_always_on=is_always_on,
        offers_others=not (targets or act.asks_whom or is_always_on),
    )


def challenge_result(request: HttpRequest, member: Member, act: Act) -> HttpResponse:
    character = act.character
    target = next(iter(act.targets), None)
    item = act.attack.item if act.attack else None
    form = TermsForm(params(request), member, character, act.attack, target)
    if "work-out" in request.POST:
        return _worked_out(act, form)
    terms = form.attempt()
    if _is_tapped(request, form):
        said: dict[str, Any] = {"item": item, **terms, **outcome(request)}
        with form.catching():
            if member.runs_scenes:
                said |= {"override": override(request), "shown": _shown(request, form)}
                made = challenges.settle_challenge(
                    member, character, target, scene=act.scene, **said
                )
            else:
                made = challenges.propose_challenge(member, character, target, **said)
            return done(request, "", report_challenge(request, member, made))

    context: dict[str, Any] = {"targets": act.targets[:1], "is_on_others": bool(target)}
    scene = _scene(member, act, act.targets[:1])
    snapshot = snapshot_of(member, scene, character, target)
    try:
        tried = parse(Attempt, terms)
        matchup = parties.match(snapshot, member, character, target, tried, item, scene)
        context["preview"] = previews.of_challenge(member, matchup)
    except ValidationError as error:
        if not form.non_field_errors():
            form.add_error(None, error.messages)
    return _show(request, member, act, form, **context)
