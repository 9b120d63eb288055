"""What the rules need to know of a power's user and its targets, as things stand."""

from collections.abc import Sequence
from datetime import datetime

from django.db.models import Q

from characters.models import Character
from chronicles.models import Member
from conflicts.models import Activation, Aim, Attention, Combat, Effect, Scene
from conflicts.sight import hidden_from
from rulebook.using import Target, User


def user_of(member: Member, character: Character, combat: Combat | None) -> User:
    spent = None
    if combat:
        done = Activation.objects.filter(character=character, status=Activation.Status.DONE)
        spent = -sum(x.paid.get("vitae", 0) for x in done.filter(combat=combat, turn=combat.turn))
    levels = {tracker.slug: level for tracker, level in character.levels(member.rules).items()}
    forms = Effect.objects.known_to(member).filter(target=character, transformative=True)
    return User(character.name, character.sheet, levels, forms.exists(), spent)


def targets_of(
    member: Member,
    user: Character,
    aims: Sequence[Aim],
    scene: Scene | None,
    at: datetime | None = None,
) -> list[Target]:
    """As the member knows them, so that no refusal rests on a secret. Each aim gets its focus."""
    if not aims:
        return []
    attention = Attention.objects.known_to(member).filter(Q(on=user) | Q(character=user))
    held = list(attention.filter(Q(scene=scene) | Q(scene=None)) if scene else attention)
    missing = set()
    if member.is_storyteller:  # a player is offered only those whom they can see
        missing = hidden_from(member, [user.pk], at)
        if scene:
            here = set(scene.presences.values_list("character", flat=True))
            missing |= {aim.target_id for aim in aims} - here

    for aim in aims:
        if not aim.attention_id:
            aim.attention = next(
                (x for x in held if (aim.target_id, user.pk) in x.directions), None
            )
    return [
        Target(
            aim.target.name,
            aim.target.sheet,
            there=aim.target_id not in missing,
            attending=bool(aim.attention_id) or aim.relents,
            relents=aim.relents,
            resists=aim.resists,
            willpower=aim.target.level(member.rules, "willpower") or 0,
        )
        for aim in aims
    ]
