from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import count, islice

from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import Q
from django.http import Http404
from django.utils.translation import gettext as _

from characters.models import Character, Status
from characters.services.sheets import open_sheet
from chronicles.core.services import reload_visible, required, service
from chronicles.models import Member, Permission, Role
from conflicts.models import (
    Attention,
    Clash,
    Combat,
    Deed,
    Effect,
    Fighter,
    Narrator,
    Presence,
    Scene,
)
from conflicts.models.scenes import new_code
from conflicts.queries.narrating import may_bring_in
from conflicts.queries.sight import in_play
from conflicts.services import ending, verdicts
from conflicts.services.deeds import close, names, note, open_scene, record
from conflicts.services.noticing import notice_arrivals
from conflicts.services.status import change_status
from rulebook.character.sheet import starting_sheet
from rulebook.core.words import no_such
from rulebook.play.clash import find_trait
from rulebook.play.durations import Events
from rulebook.play.focus import FREELY_GIVEN
from rulebook.rulesets.remarks import translated
from rulebook.rulesets.tables import Stock

MAX_PRESENT = 300


def check_size(size: int, field: str = "characters") -> None:
    if size > MAX_PRESENT:
        message = _("A scene holds %(most)d characters at most.") % {"most": MAX_PRESENT}
        raise ValidationError({field: message})


def _check_narrators(scene: Scene, arriving: Sequence[Character], field: str) -> None:
    players = {x.player_id: x for x in arriving if x.player_id}
    if narrator := scene.narrators.filter(member__in=players).first():
        message = _(
            "%(name)s cannot be in a scene that their player narrates. "
            "A storyteller can take the narrator off it."
        )
        raise ValidationError({field: message % {"name": players[narrator.member_id]}})


def bring_into_scene(
    member: Member, scene: Scene, characters: Iterable[Character], field: str = "characters"
) -> None:
    """Brings in those who are not there yet. The caller has checked who may."""
    here = set(scene.presences.values_list("character", flat=True))
    new = [x for x in dict.fromkeys(characters) if x.pk not in here]
    if not all(x.is_active for x in new):
        raise ValidationError({field: _("Only active characters can be in a scene.")})
    check_size(len(here) + len(new), field)
    _check_narrators(scene, new, field)
    if new:
        Presence.objects.bulk_create(
            Presence(chronicle_id=scene.chronicle_id, scene=scene, character=x) for x in new
        )
        if member.narration:
            member.narrate()
        deed = note(member, _("Arrived: %(names)s") % {"names": names(new)}, scene)
        notice_arrivals(deed, scene, new)


@service(Permission.RUN_SCENES)
def add_to_scene(member: Member, scene: Scene, characters: Sequence[Character]) -> Scene:
    check_size(len(characters))
    scene = open_scene(member, scene)
    found = list(may_bring_in(member).filter(pk__in=[x.pk for x in characters]))
    if len(found) < len(set(characters)):
        raise Http404
    bring_into_scene(member, scene, found)
    return scene


@service(Permission.OPEN_SCENES)
def start_scene(member: Member, name: str, characters: Sequence[Character] = ()) -> Scene:
    scene = Scene(chronicle_id=member.chronicle_id, name=required(name, "name"))
    while Scene.objects.open().filter(chronicle=member.chronicle_id, code=scene.code).exists():
        scene.code = new_code()
    scene.save()
    if not member.is_storyteller:
        Narrator.objects.create(chronicle_id=member.chronicle_id, scene=scene, member=member)
        member.narrate()
    note(member, _("%(scene)s began") % {"scene": scene}, scene)
    return add_to_scene(member, scene, characters)


def _unused_names(member: Member, kind: str) -> Iterator[str]:
    """Not those of anybody in play, nor of a passer-by who has been and gone tonight."""
    ends = Deed.objects.filter(chronicle=member.chronicle_id).nights_ends()
    last_end = ends.values_list("created_at", flat=True).first()
    alike = Character.objects.filter(chronicle=member.chronicle_id, name__startswith=f"{kind} ")
    if last_end:
        alike = alike.filter(Q(status=Status.ACTIVE) | Q(created_at__gt=last_end))
    taken = set(alike.values_list("name", flat=True))
    return (name for n in count(1) if (name := f"{kind} {n}") not in taken)


def add_extras(
    member: Member, scene: Scene, stock: str, number: int, name: str = ""
) -> list[Character]:
    """Ordinary people, with two dots in each Attribute, who are retired when the night ends."""
    rules = member.rules
    if stock and stock not in rules.tables.stock:
        raise ValidationError({"stock": no_such(stock)})
    kind = rules.tables.stock.get(stock) or Stock(name=_("Mortal"), traits={})
    ratings = dict.fromkeys(rules.ruleset.attribute_slugs, 2) | kind.traits
    sheet = starting_sheet(rules, "mortal")
    sheet = sheet.with_ratings({find_trait(rules, sheet, x) or x: n for x, n in ratings.items()})
    called = [name] if name else islice(_unused_names(member, translated(kind.name)), number)
    extras = [open_sheet(member, sheet, name=x, listed=True) for x in called]
    bring_into_scene(member, scene, extras)
    scene.presences.filter(character__in=extras).update(throwaway=True)
    return extras


@service(Permission.RUN_SCENES)
def add_mortal(member: Member, scene: Scene, name: str = "") -> Character:
    (mortal,) = add_extras(member, open_scene(member, scene), "", 1, name.strip())
    return mortal


def retire_throwaway(deed: Deed, character: Character) -> None:
    """Unless they are under an effect, have a player, or are in another scene."""
    held = Effect.objects.running().filter(target=character).exists()
    if not (held or character.player_id or character.presences.filter(scene__ended_at=None)):
        change = change_status(deed, character, Status.RETIRED)
        if character.listed:
            character.listed = False
            character.save(update_fields=["listed"])
            change.unlisted = True
            change.save(update_fields=["unlisted"])


@service(Role.PLAYER)
def leave_scene(member: Member, scene: Scene, character: Character) -> None:
    scene = open_scene(member, scene)
    here = Character.objects.open_to(member).filter(presences__scene=scene)
    character = reload_visible(here, character)
    deed = note(member, _("Left: %(name)s") % {"name": character}, scene)
    # Stepping out and back in does not clear an attack or a compulsion.
    theirs = Attention.objects.filter(Q(character=character) | Q(on=character), scene=scene)
    close(deed, theirs.filter(kind__in=FREELY_GIVEN))
    if member.runs_scenes:  # a player keeps her place in the order, for when she comes back
        Fighter.objects.filter(combat=scene.combat(), character=character).delete()
    presence = scene.presences.get(character=character)
    presence.delete()
    if presence.throwaway and member.runs_scenes and character.is_active:
        retire_throwaway(deed, character)


def scene_by_code(member: Member, code: str) -> Scene:
    scenes = Scene.objects.open().filter(chronicle_id=member.chronicle_id)
    if scene := scenes.filter(code="".join(code.split()).upper()).first():
        return scene
    raise ValidationError({"code": _("No scene has that code just now. Ask a storyteller.")})


@service(Role.PLAYER)
def join_scene(member: Member, code: str, character: Character) -> Scene:
    """They leave any other scene, unless their senses are out of their body."""
    if member.narration:  # those in her scenes are not hers to send elsewhere
        raise PermissionDenied
    scene = scene_by_code(member, code)
    character = reload_visible(in_play(member), character)
    if not Effect.objects.running().filter(user=character, out_of_body=True).exists():
        for other in (
            Scene.objects.open().filter(presences__character=character).exclude(pk=scene.pk)
        ):
            leave_scene(member, other, character)
    bring_into_scene(member, scene, [character])
    return scene


def stop_combats(deed: Deed, scenes: Collection[Scene]) -> None:
    combats = Combat.objects.filter(scene__in=scenes)
    timed = Effect.objects.running().filter(combat__in=combats)
    ending.end_due(deed, timed, Events(combat_ended=True))
    close(deed, Attention.objects.filter(scene__in=scenes, kind="attack"))
    close(deed, combats)


def close_scenes(deed: Deed, scenes: Collection[Scene]) -> None:
    stop_combats(deed, scenes)
    theirs = Q(scene__in=scenes)
    ending.end_due(deed, Effect.objects.running().filter(theirs), Events(scene_ended=True))
    verdicts.dismiss(deed, Clash.objects.filter(theirs, ended_at=None))
    close(deed, Attention.objects.filter(theirs))  # so that the index of open attention stays small
    close(deed, Scene.objects.filter(pk__in=[x.pk for x in scenes]))


@service(Permission.RUN_SCENES)
def end_scene(member: Member, scene: Scene) -> Scene:
    scene = open_scene(member, scene)
    close_scenes(record(member, _("%(scene)s ended") % {"scene": scene}, scene), [scene])
    return Scene.objects.get(pk=scene.pk)
