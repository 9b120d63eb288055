from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.utils import timezone
from django.utils.text import slugify
from django.utils.translation import gettext as _

from characters.models import Character
from chronicles.errors import Conflict
from chronicles.models import Member, Role
from chronicles.writing import enforce, fresh, service
from conflicts import situation
from conflicts.lineup import check_basis
from conflicts.models import Attention, Condition, Deed, Effect, Piercing, Scene
from conflicts.models.effects import How
from conflicts.services import ending
from conflicts.services.deeds import note, open_scene, record, sky
from conflicts.services.noticing import notice_effect
from conflicts.services.verdicts import compete
from conflicts.sight import is_unseen
from rulebook import bodies, durations
from rulebook.clash import Basis
from rulebook.natures import natures_of

CLOCK_DRIFT = timedelta(minutes=5)  # between the caller's clock and the server's


def moment(at: datetime | None) -> datetime:
    now = timezone.now()
    if at and at > now + CLOCK_DRIFT:
        raise ValidationError({"at": _("That has not happened yet. Give an earlier time.")})
    return min(at or now, now)


def current_scene(*characters: Character) -> Scene | None:
    """The open scene that they share, or the latest of several."""
    scenes = Scene.objects.open()
    for character in characters:
        scenes = scenes.filter(presences__character=character)
    return scenes.first()


def _cut_short(deed: Deed, effect: Effect) -> None:
    """One that is recorded late may have been ended by what has happened since."""
    since = effect.began_at
    later = effect.rivals().filter(began_at__gt=since).values_list("began_at", flat=True)
    ends = [(at, How.REPLACEMENT) for at in later]
    if effect.transformative:
        falls = Condition.objects.filter(character=effect.target, slug__in=bodies.ENDS_A_FORM)
        ends += [(x.created_at, How.CONDITION) for x in falls.filter(created_at__gt=since)]
    if effect.ends_with_the_night:
        dawns = Deed.objects.filter(chronicle=deed.chronicle_id, kind__in=ending.DAWNS)
        ends += [
            (x.created_at, How.DAWN) for x in dawns.filter(created_at__gt=since, undone_at=None)
        ]
    # A late ruling may come after the count on which it was to end.
    fight = effect.last_count and situation.timing(deed.by, effect.user, effect.scene, since)
    if fight and effect.last_count and fight.now.has_reached(effect.last_count):
        ends.append((since, How.COUNT))
    if ends and not (effect.ends_at and effect.ends_at <= min(ends)[0]):
        at, how = min(ends)
        ending.end(deed, [effect], how, at)


def lay(deed: Deed, marks: Collection[str], when: situation.Timing | None, **fields: Any) -> Effect:
    """Begins an effect, and ends those that cannot be there with it."""
    effect = Effect(
        chronicle_id=deed.chronicle_id,
        began_by=deed,
        transformative="transformative" in marks,
        obscuring="obscuring" in marks,
        out_of_body="out-of-body" in marks,
        **fields,
    )
    start, heavens = effect.began_at, sky(deed.by.chronicle)
    end = durations.ending(effect.duration, start, heavens, when.now if when else None)
    if durations.ends_by_dawn(end.on, effect.transformative, bool(effect.scene)):
        end = durations.no_later_than(heavens.dawn_after(start), end)
    effect.ends_on, effect.ends_at = end.on, end.at
    if when and end.count:
        effect.combat_id = when.combat_id
        effect.count_is_secret = situation.is_secret_from(deed.by, effect.target, when)
        effect.ends_turn, effect.ends_count = end.count.turn, end.count.count
    # What the target was told of goes on, so it does not vanish when its user renews it in secret.
    renewed = effect.rivals().running(start).filter(power=effect.power, user=effect.user)
    if not effect.revealed and (told := renewed.filter(revealed=True).first()):
        effect.revealed, effect.anonymous = True, told.anonymous
    effect.save()
    # Only its duration starts over, so whoever saw through it still does.
    Piercing.objects.bulk_create(
        Piercing(chronicle_id=x.chronicle_id, effect=effect, seer_id=x.seer_id, clash_id=x.clash_id)
        for x in Piercing.objects.filter(effect__in=renewed)
    )

    _cut_short(deed, effect)
    for rival in effect.rivals().running(start):
        if effect.over or rival.over or effect.transformative or not compete(effect, rival):
            ending.end(deed, [rival], How.REPLACEMENT, start)
        elif not rival.yielded_to_id:
            rival.yielded_to = effect
            rival.save(update_fields=["yielded_to"])
    ending.tell(deed, [effect])
    return effect


@service(Role.STORYTELLER)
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
    revealed: bool = False,
    override: str = "",
) -> Effect:
    """By hand, with no cost and no roll: a power of the catalogue, or anything with a name."""
    rules, cast = member.rules, Character.objects.open_to(member)
    revealed, imposed = revealed or user == target, user is None
    target, user = fresh(cast, target), fresh(cast, user or target)
    slug = power or slugify(name, allow_unicode=True)[:80]
    if listed := rules.powers.get(slug):
        name, marks = listed.name, {*marks, *listed.marks}
        duration = duration or durations.of(rules, listed)
        natures = [*natures, *natures_of(rules, listed)]
    elif power or not slug:
        raise ValidationError({"power": _("Choose a power of this chronicle, or give a name.")})
    duration = durations.settle(duration or durations.OPEN_ENDED, user.sheet)
    if not durations.lingers(duration):
        raise ValidationError({"duration": _("An effect has to last. Say for how long.")})
    check_basis(rules, user, basis, "basis")
    broken = bodies.journey_refusals(rules, "out-of-body" in marks, None, body_location)
    overruling = enforce(member, broken, override)

    scene = open_scene(member, scene) if scene else current_scene(target)
    text = _("%(effect)s put on %(target)s by hand") % {"effect": name, "target": target}
    deed = record(member, text, scene, overruling=overruling)
    at = moment(at)
    effect = lay(
        deed,
        marks,
        situation.timing(member, user, scene, at),
        power=slug,
        name=name,
        user=user,
        target=target,
        duration=duration,
        natures=sorted({*natures, *(["hiding"] if "obscuring" in marks else [])}),
        basis=basis and basis.model_dump(exclude_none=True),
        scene=scene,
        began_at=at,
        body_location=body_location,
        revealed=revealed,
        imposed=imposed,
        anonymous=revealed and is_unseen(member, user, [target]),
    )
    notice_effect(deed, scene, effect)
    return effect


def _users_own(member: Member, effect: Effect) -> Effect:
    effect = fresh(Effect.objects.visible_to(member).select_related("user", "target"), effect)
    if not effect.answers_to(member):
        raise PermissionDenied(_("Only its user or a storyteller can do that."))
    return effect


@service(Role.PLAYER)
def end_effect(member: Member, effect: Effect) -> Effect:
    effect = _users_own(member, effect)
    if effect.over:
        raise Conflict(_("That effect has ended already."))
    text = _("%(effect)s on %(target)s ended") % {"effect": effect, "target": effect.target}
    ending.end(record(member, text, current_scene(effect.target)), [effect], How.CHOICE)
    return effect


@service(Role.PLAYER)
def reveal_effect(member: Member, effect: Effect) -> Effect:
    """Tells the target of it, and of the attention that came with it unless its user is hidden."""
    effect = _users_own(member, effect)
    if not effect.revealed:
        effect.revealed, effect.anonymous = True, is_unseen(member, effect.user, [effect.target])
        effect.save(update_fields=["revealed", "anonymous"])
        caused = Attention.objects.filter(began_by=effect.began_by_id, secret_from=effect.target)
        if not effect.anonymous:
            caused.update(secret_from=None)
        text = _("%(target)s was told of %(effect)s") % {"effect": effect, "target": effect.target}
        ending.tell(note(member, text, current_scene(effect.target)), [effect])
    return effect
