"""What the rules need to know of a power's user and its targets, as things stand."""

from collections.abc import Sequence
from datetime import datetime

from django.db.models import Q

from characters.models import Character
from chronicles.models import Member
from conflicts import board
from conflicts.models import Activation, Aim, Attention, Effect, Scene
from conflicts.sight import company, hidden_from
from rulebook.using import Target, User


def fight_at(member: Member, scene: Scene | None, at: datetime) -> board.Fight | None:
    """As the member knows it, so that a player's power never begins on a hidden one's count."""
    combat = scene.combat() if scene else None
    if not (scene and combat and combat.created_at <= at):
        return None
    return board.fight(member, scene, () if member.is_storyteller else company(member, scene))


def user_of(member: Member, character: Character, fight: board.Fight | None) -> User:
    spent = None
    if fight:
        done = Activation.objects.filter(character=character, status=Activation.Status.DONE)
        done = done.filter(combat=fight.combat_id, turn=fight.now.turn)
        spent = -sum(x.paid.get("vitae", 0) for x in done)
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
