from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.core.exceptions import PermissionDenied, ValidationError
from django.utils import timezone
from django.utils.text import slugify
from django.utils.translation import gettext as _

from characters.models import Character
from chronicles.core.errors import Conflict
from chronicles.core.services import enforce, reload_visible, service
from chronicles.models import Member, Permission, Role
from conflicts.models import Attention, Condition, Deed, Effect, Piercing, Scene
from conflicts.models.effects import EndReason
from conflicts.queries import situation
from conflicts.queries.lineup import check_basis
from conflicts.queries.sight import is_unseen
from conflicts.queries.situation import scene_for
from conflicts.services import ending
from conflicts.services.deeds import note, open_scene, record
from conflicts.services.ending import DAWNS
from conflicts.services.noticing import notice_effect
from conflicts.services.verdicts import at_work
from rulebook.play import bodies, durations
from rulebook.play.clash import Basis
from rulebook.play.durations import Events
from rulebook.play.natures import natures_of
from rulebook.play.rivals import compete
from rulebook.rulesets.rules import Rules

CLOCK_DRIFT = timedelta(minutes=5)  # between the caller's clock and the server's


def moment(at: datetime | None) -> datetime:
    now = timezone.now()
    if at and at > now + CLOCK_DRIFT:
        raise ValidationError({"at": _("That has not happened yet. Give an earlier time.")})
    return min(at or now, now)


def _end_if_overtaken(deed: Deed, effect: Effect) -> None:
    """One that is recorded late may have been ended by what has happened since."""
    since = effect.began_at
    conditions = Condition.objects.filter(character=effect.target, created_at__gt=since)
    deeds = Deed.objects.filter(chronicle=deed.chronicle_id, created_at__gt=since, undone_at=None)
    history = [(x.created_at, Events(conditions=[x.slug])) for x in conditions]
    history += [(x.created_at, Events(dawn_called=True)) for x in deeds.filter(kind__in=DAWNS)]
    # A late ruling may come after the count on which it was to end.
    if effect.last_count and (fight := situation.timing(deed.by, effect.user, effect.scene, since)):
        history.append((since, Events(count=fight.now)))
    ends = [(at, how) for at, events in history if (how := effect.ended_by_events(events))]
    ends += [
        (x.began_at, EndReason.REPLACEMENT) for x in effect.rivals().filter(began_at__gt=since)
    ]
    if ends and not (effect.ends_at and effect.ends_at <= min(ends)[0]):
        at, how = min(ends)
        ending.end(deed, [effect], how, at)


def _set_end(member: Member, effect: Effect, when: situation.Timing | None) -> None:
    own = situation.count_of(effect.target, when) if when else None
    facts = (when.now if when else None, effect.transformative, bool(effect.scene), own)
    end = durations.ending(effect.duration, effect.began_at, member.chronicle.dawn, *facts)
    effect.ends_on = end.on
    effect.ends_at = end.at
    if when and end.count:
        effect.combat_id = when.combat_id
        effect.count_is_secret = situation.is_secret_from(member, effect.target, when)
        effect.ends_turn = end.count.turn
        effect.ends_count = end.count.count


def begin_effect(
    deed: Deed, marks: Collection[str], when: situation.Timing | None, **fields: Any
) -> Effect:
    """Begins an effect, and ends those that cannot be there with it."""
    effect = Effect(
        chronicle_id=deed.chronicle_id,
        began_by=deed,
        transformative="transformative" in marks,
        obscuring="obscuring" in marks,
        out_of_body="out-of-body" in marks,
        **fields,
    )
    start = effect.began_at
    _set_end(deed.by, effect, when)
    # If the target knew of it, it stays known. Otherwise a secret renewal would seem to end it.
    renewed = effect.rivals().running(start).filter(power=effect.power, user=effect.user)
    if not effect.revealed and (told := renewed.filter(revealed=True).first()):
        effect.revealed = True
        effect.anonymous = told.anonymous
        known = told.words if told.words_told is None else told.words_told
        effect.words_told = None if known == effect.words else known
    effect.save()
    # Only its duration starts over, so whoever saw through it still does.
    Piercing.objects.bulk_create(
        Piercing(chronicle_id=x.chronicle_id, effect=effect, seer_id=x.seer_id, clash_id=x.clash_id)
        for x in Piercing.objects.filter(effect__in=renewed)
    )

    _end_if_overtaken(deed, effect)
    for rival in effect.rivals().running(start):
        competes = compete(at_work(effect), at_work(rival))
        if effect.over or rival.over or effect.transformative or not competes:
            ending.end(deed, [rival], EndReason.REPLACEMENT, start)
        elif not rival.yielded_to_id:
            rival.yielded_to = effect
            rival.save(update_fields=["yielded_to"])
    return effect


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
    deed = record(member, text, scene, overruling=overruling)
    at = moment(at)
    effect = begin_effect(
        deed,
        marks,
        situation.timing(member, user, scene, at),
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
    )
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
    ending.end(record(member, text, scene_for(member, effect.target)), [effect], EndReason.CHOICE)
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
