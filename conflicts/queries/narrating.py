"""Who may narrate what, and whom a narrator may bring in."""

from collections.abc import Collection, Set
from uuid import UUID

from django.db.models import Prefetch, Q

from characters.models import Character
from characters.models.character import NOT_STORYTELLERS, CharacterQuerySet, publicly_known
from chronicles.models import Member
from chronicles.models.members import MemberQuerySet
from chronicles.models.narration import Narration
from conflicts.models import (
    Activation,
    Attention,
    Challenge,
    Clash,
    Condition,
    Effect,
    Item,
    Loan,
    Narrator,
    Scene,
)

A_PLAYERS_RECORDS = (Scene, Activation, Challenge, Clash, Effect, Condition, Attention, Item)


def is_narrators_work(member: Member, named: Set[UUID]) -> bool:
    """Whether she has a scene, and these are not the ids of her own character's business."""
    narration = Narration(member)
    if not narration.scenes:
        return False
    if named <= {*narration.scenes, *narration.cast}:
        return True
    own = [member.characters.all(), *(x.objects.visible_to(member) for x in A_PLAYERS_RECORDS)]
    return not any(records.filter(pk__in=named).exists() for records in own)


def narrators_of(member: Member) -> MemberQuerySet:
    """The chronicle's members who have the duty."""
    found = Member.objects.present().filter(chronicle=member.chronicle_id, narrator=True)
    return found.select_related("user").order_by("user__handle")


def lendable(member: Member) -> CharacterQuerySet:
    return Character.objects.open_to(member).active().filter(player=None, visitor=False)


def may_bring_in(member: Member) -> CharacterQuerySet:
    """A narrator adds other players' listed characters, and those who are lent to her."""
    if member.is_storyteller:
        return Character.objects.open_to(member)
    lent = Q(pk__in=Loan.objects.filter(narrator=member).values("character"), player=None)
    played = publicly_known() & NOT_STORYTELLERS
    with_her = Q(pk__in=member.narration.cast if member.narration else ())
    found = Character.objects.filter(lent | played | with_her, chronicle=member.chronicle_id)
    return found.exclude(player=member)


def narrator_may_kill(character: Character) -> bool:
    return character.is_storytellers and character.presences.filter(throwaway=True).exists()


def narrators_in(member: Member, scenes: Collection[Scene]) -> dict[UUID, list[Member]]:
    """By scene, for those who run it."""
    found: dict[UUID, list[Member]] = {x.pk: [] for x in scenes}
    if member.runs_scenes:
        for row in Narrator.objects.filter(scene__in=scenes).select_related("member__user"):
            found[row.scene_id].append(row.member)
    return found


def with_work(narrators: MemberQuerySet) -> MemberQuerySet:
    """Each gets `running`, her rows in open scenes, and `lent`, her loans."""
    running = Narrator.objects.filter(scene__ended_at=None).select_related("scene")
    lent = Loan.objects.filter(character__player=None).select_related("character")
    lent = lent.order_by("character__folded_name")
    found = narrators.prefetch_related(Prefetch("narrations", running, "running"))
    return found.prefetch_related(Prefetch("loans", lent, "lent"))
