"""Whom to print, and the invites that their slips carry."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db.models import Q
from django.http import Http404
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from characters.models import Character, Ownership, Promise
from characters.models.character import OWNED, CharacterQuerySet
from chronicles.core.links import to
from chronicles.models import GameDate, Invite, Member, Role
from conflicts.models import Item
from story.models import Group
from story.queries.court import BY_STATUS, at_court
from story.queries.groups import among


def claimable(characters: Sequence[Character]) -> CharacterQuerySet:
    return Character.objects.claimable().filter(pk__in=[x.pk for x in characters])


def open_invites(member: Member, characters: Sequence[Character]) -> dict[UUID, Invite]:
    """For each who has no player, the invite that lasts longest."""
    unclaimed = claimable(characters)
    usable = Invite.objects.visible_to(member).usable().filter(role=Role.PLAYER)
    found = Promise.objects.filter(character__in=unclaimed, invite__in=usable)
    by_expiry = found.select_related("invite").order_by("invite__expires_at")
    return {x.character_id: x.invite for x in by_expiry if x.character_id}


# in one file
MAX_CHARACTERS = 500
MAX_ITEMS = 2000
WHO = {
    "players": gettext_lazy("Played, or known to players"),
    "everyone": gettext_lazy("Everyone active"),
    "present": gettext_lazy("Checked in"),
}


PUBLIC = (
    OWNED[Ownership.PLAYED]
    | OWNED[Ownership.UNCLAIMED]
    | OWNED[Ownership.STORYTELLERS] & Q(listed=True)
)


def _usual_for(document: str) -> Q:
    """By default a secret character is left off whatever players may see."""
    imported = PUBLIC | Q(provisional=True)
    usual = {"sheets": imported, "cards": imported, "pack": Q(), "rumours": Q(player__isnull=False)}
    return usual.get(document, PUBLIC)


def chosen(
    member: Member,
    document: str,
    characters: Sequence[UUID] = (),
    who: str = "",
    game: GameDate | None = None,
    group: Group | None = None,
) -> list[Character]:
    found = among(member, Character.objects.open_to(member).select_related("player__user"), group)
    if document == "court":  # it is for everybody's eyes, whoever prints it
        found = among(member, at_court(member), group)
        if who == "present":
            member.require(Role.STORYTELLER)
        found = found.order_by(*BY_STATUS)
    if document == "slips" and not characters:
        # A slip gives a sheet away, so any but an unclaimed one has to be asked for by name.
        found = found.claimable().owned(Ownership.UNCLAIMED)
    if characters:
        found = found.filter(pk__in=characters)
        if found.count() < len(set(characters)):
            raise Http404
    elif who == "present":
        if not game:
            raise ValidationError({"game": _("Choose the game that they are checked in to.")})
        found = found.filter(attendance__game=game)
    elif document not in ("slips", "court"):
        found = found.active().filter(
            {"everyone": Q(), "players": PUBLIC}.get(who, _usual_for(document))
        )
    if len(some := list(found[: MAX_CHARACTERS + 1])) > MAX_CHARACTERS:
        message = _("One file holds %d characters at most. Name some, or print those checked in.")
        raise ValidationError(message % MAX_CHARACTERS)
    return some


@dataclass(frozen=True)
class Job:
    """Who is printing, and whom."""

    member: Member
    characters: list[Character]
    game: GameDate | None
    public: Callable[[str], str]  # a path as a URL that works on a phone

    def link(self, name: str, *args: object) -> str:
        return self.public(to(self.member, name, *args))


def chosen_items(job: Job, everything: bool) -> list[Item]:
    found = Item.objects.visible_to(job.member)
    found = found if everything else found.filter(holder__in=job.characters)
    if len(some := list(found[: MAX_ITEMS + 1])) > MAX_ITEMS:
        raise ValidationError(_("One file holds %d items at most. Tick some holders.") % MAX_ITEMS)
    return some
