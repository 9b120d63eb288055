"""A second scene, as somebody who perceives two places knows it."""

from dataclasses import dataclass
from datetime import datetime

from characters.models import Character
from chronicles.models import Member
from conflicts.models import Effect, Scene
from conflicts.queries import board, perception
from conflicts.queries.loading import snapshot_of


@dataclass(frozen=True)
class Followed:
    """What her phone would show of the scene if she stood in it."""

    scene: Scene
    present: list[Character]
    fight: board.Fight | None
    until: datetime | None  # when the clock alone changes it


def is_at_work(member: Member, effect: Effect) -> bool:
    return effect.user.is_active and Effect.objects.known_to(member).filter(pk=effect.pk).exists()


def followed(member: Member, effect: Effect) -> Followed | None:
    """For an effect that the member may see. None once it, or the scene, is over."""
    scene = effect.followed_scene if effect.lets_follow(member) else None
    if not scene or scene.ended_at or not is_at_work(member, effect):
        return None
    snapshot = snapshot_of(member, scene, effect.user)
    present = perception.present(snapshot, member, scene.pk)
    return Followed(scene, present, board.fight_in(snapshot, member, scene.pk), snapshot.until)
