from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from django.core.exceptions import PermissionDenied, ValidationError
from django.utils.text import slugify
from django.utils.translation import gettext as _

from characters.models import Character
from chronicles.core.errors import Conflict
from chronicles.core.moments import moment
from chronicles.core.services import enforce, reload_visible, service
from chronicles.models import Member, Permission, Role
from conflicts.models import Attention, Effect, Scene
from conflicts.models.effects import EndReason
from conflicts.queries import situation
from conflicts.queries.lineup import check_basis
from conflicts.queries.parties import party
from conflicts.queries.sight import is_unseen
from conflicts.queries.situation import scene_for
from conflicts.queries.states import force_on, states_of
from conflicts.services import ending
from conflicts.services.beginning import begin_effect, kept
from conflicts.services.consequences import befall
from conflicts.services.deeds import note, open_scene, record
from conflicts.services.noticing import notice_effect
from rulebook.character.state import Source
from rulebook.play import bodies, durations, workings
from rulebook.play.clash import Basis
from rulebook.play.natures import natures_of
from rulebook.play.using import Target
from rulebook.play.workings import Working
from rulebook.rulesets.rules import Rules


class EffectKind(NamedTuple):
    slug: str
    name: str
    duration: str = durations.OPEN_ENDED
    marks: Collection[str] = ()
    natures: Collection[str] = ()


def _kind_of_effect(rules: Rules, power: str, name: str) -> EffectKind:
    """A power of the catalogue, or anything else that has a name."""
    slug = power or slugify(name, allow_unicode=True)[:80]
    if listed := rules.powers.get(slug):
        duration = durations.of(rules, listed)
        natures = natures_of(rules, listed)
        return EffectKind(slug, listed.name, duration, listed.marks, natures)
    if power or not slug:
        raise ValidationError({"power": _("Choose a power of this chronicle, or give a name.")})
    return EffectKind(slug, name)


def _as_if_won(rules: Rules, slug: str, user: Character, target: Character) -> Working:
    """Its modifiers, its Conditions and what it does each turn, but nothing else at once."""
    if not (power := rules.powers.get(slug)) or not (power.modifiers or power.outcomes):
        return Working()
    states = states_of(rules, {user, target})
    aimed_at = Target(target.name, target.sheet, state=states[target.pk])
    whole = workings.on_target(rules, party(user, states[user.pk]), power, aimed_at, ["won"], ())
    return whole.lasting


@service(Permission.RUN_SCENES)
def add_effect(
    member: Member,
    target: Character,
    *,
    user: Character | None = None,
    power: str = "",
    name: str = "",
    duration: str = "",
    marks: Collection[str] = (),
    natures: Collection[str] = (),
    basis: Basis | None = None,
    scene: Scene | None = None,
    at: datetime | None = None,
    body_location: str = "",
    words: str = "",
    revealed: bool = False,
    override: str = "",
) -> Effect:
    """By hand, with no cost and no roll."""
    rules = member.rules
    cast = Character.objects.open_to(member)
    revealed = revealed or user == target
    imposed = user is None
    target = reload_visible(cast, target)
    user = reload_visible(cast, user or target)
    kind = _kind_of_effect(rules, power, name)
    marks = {*marks, *kind.marks}
    duration = durations.settle(duration or kind.duration, user.sheet)
    if not durations.lingers(duration):
        raise ValidationError({"duration": _("An effect has to last. Say for how long.")})
    check_basis(rules, user, basis, "basis")
    broken = bodies.journey_refusals(rules, "out-of-body" in marks, None, body_location)
    overruling = enforce(member, broken, override)

    scene = open_scene(member, scene) if scene else scene_for(member, target)
    text = _("%(effect)s put on %(target)s by hand") % {"effect": kind.name, "target": target}
    at = moment(at)
    when = situation.timing(member, user, scene, at)
    deed = record(member, text, scene, overruling=overruling)
    working = _as_if_won(rules, kind.slug, user, target)
    effect = begin_effect(
        deed,
        marks,
        when,
        power=kind.slug,
        name=kind.name,
        user=user,
        target=target,
        duration=duration,
        natures=sorted({*natures, *kind.natures, *(["hiding"] if "obscuring" in marks else [])}),
        basis=basis and basis.model_dump(exclude_none=True),
        scene=scene,
        began_at=at,
        body_location=body_location,
        words=words,
        revealed=revealed,
        imposed=imposed,
        anonymous=revealed and is_unseen(member, user, [target]),
        **kept(working),
    )
    if working.at_once:
        source = Source(effect.power, effect.name, effect=effect.pk, secret=not effect.revealed)
        befall(deed, target, force_on(rules, target), [(source, x) for x in working.at_once])
    notice_effect(deed, scene, effect)
    return effect


def _users_own(member: Member, effect: Effect) -> Effect:
    effect = reload_visible(
        Effect.objects.visible_to(member).select_related("user", "target"), effect
    )
    if not effect.answers_to(member):
        raise PermissionDenied(_("Only its user or a storyteller can do that."))
    return effect


@service(Role.PLAYER)
def end_effect(member: Member, effect: Effect) -> Effect:
    effect = _users_own(member, effect)
    if effect.over:
        raise Conflict(_("That effect has ended already."))
    text = _("%(effect)s on %(target)s ended") % {"effect": effect, "target": effect.target}
    deed = record(member, text, scene_for(member, effect.target))
    ending.end(deed, [effect], EndReason.CHOICE)
    for outcome in effect.working(member.rules).outcomes:
        if outcome.at == "end":
            bearer = effect.user if outcome.on == "user" else effect.target
            secret = bearer == effect.target and not effect.revealed
            due = (Source(effect.power, effect.name, secret=secret), outcome)
            befall(deed, bearer, force_on(member.rules, bearer), [due])
    return effect


@service(Role.PLAYER)
def reveal_effect(member: Member, effect: Effect) -> Effect:
    """Tells the target of it, and of the attention that came with it unless its user is hidden."""
    effect = _users_own(member, effect)
    if effect.has_secrets:
        effect.revealed = True
        effect.words_told = None
        effect.anonymous = is_unseen(member, effect.user, [effect.target])
        effect.save(update_fields=["revealed", "words_told", "anonymous"])
        caused = Attention.objects.filter(began_by=effect.began_by_id, secret_from=effect.target)
        if not effect.anonymous:
            caused.update(secret_from=None)
        text = _("%(target)s was told of %(effect)s") % {"effect": effect, "target": effect.target}
        note(member, text, scene_for(member, effect.target))
    return effect
