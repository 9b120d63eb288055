"""Whom a newcomer may claim, what a storyteller should know of a claim, and whom to invite."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from characters.models import Character, Claim, Ownership, Promise, RosterAddress
from characters.models.character import CharacterQuerySet, publicly_known
from chronicles.models import Invite, Member, Message


def unclaimed(member: Member) -> CharacterQuerySet:
    """Those who wait for a player of the member's club. Hidden ones are among them."""
    found = Character.objects.filter(chronicle_id=member.chronicle_id, visitor=False)
    return found.claimable().owned(Ownership.UNCLAIMED)


def on_offer(member: Member) -> CharacterQuerySet:
    """Those whom any member may claim. She is shown their names alone."""
    return unclaimed(member).filter(publicly_known()).active()


@dataclass(frozen=True)
class Waiting:
    claim: Claim
    cautions: list[str]


def waiting_claims(member: Member) -> list[Waiting]:
    """For staff. Rival claims stand together."""
    found = Claim.objects.visible_to(member).pending()
    found = found.select_related("member__user", "character__player")
    claims = list(found.order_by("character__folded_name", "character", "created_at"))
    claimants = Counter(claim.character_id for claim in claims)
    played = Character.objects.active().filter(player__in=found.values("member"))
    sheets = Counter([*played.values_list("player", flat=True), *(x.member_id for x in claims)])
    return [
        Waiting(x, _cautions(x.character, claimants[x.character_id], sheets[x.member_id]))
        for x in claims
    ]


def _cautions(character: Character, claimants: int, sheets: int) -> list[str]:
    """`sheets` are those that this claimant plays or claims."""
    cautions = []
    if sheets > 1:
        cautions.append(_("This player has or claims another character"))
    if claimants > 1:
        cautions.append(_("Claimed by %d people") % claimants)
    if not character.is_active:
        cautions.append(character.get_status_display())
    if not character.listed:
        cautions.append(_("Now hidden from players"))
    return cautions


def caution_lines(waiting: Sequence[Waiting]) -> list[str]:
    """For `shown`. A plain claim adds no line, since a whole room may be sending them."""
    return [f"{x.claim.character}: {caution}" for x in waiting for caution in x.cautions]


def roster_addresses(member: Member) -> QuerySet[RosterAddress]:
    """For staff alone. One is `invited` while a link that was mailed to it still works.

    If that mail was given up, it is `undelivered` instead.
    """
    mailed = Promise.objects.filter(mailed_to=OuterRef("pk"), invite__in=Invite.objects.usable())
    found = RosterAddress.objects.filter(character__in=unclaimed(member))
    if not member.is_storyteller:
        found = found.none()
    lost = Message.objects.given_up().exclude(invite=None).values("invite")
    return found.annotate(
        invited=Exists(mailed.exclude(invite__in=lost)),
        undelivered=Exists(mailed.filter(invite__in=lost)),
    ).order_by("character__folded_name", "id")


def uninvited(member: Member) -> QuerySet[RosterAddress]:
    return roster_addresses(member).filter(invited=False)  # type: ignore[misc]
