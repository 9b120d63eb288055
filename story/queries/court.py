"""The cast as the court knows it. Nothing here comes from a sheet."""

import textwrap
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from characters.models import Character, Status
from characters.models.character import CharacterQuerySet, publicly_known
from characters.models.public import PUBLIC_FIELDS, PublicCharacter
from chronicles.models import Member
from conflicts.models import Presence
from story.models import Group, Membership
from story.queries.groups import groups_of

BY_STATUS = ("-court_status", "folded_name", "id")


@dataclass(frozen=True)
class Courtier(PublicCharacter):
    clan: str  # the name of the declared one
    groups: list[Group]

    @property
    def offices(self) -> list[str]:
        return [x.name for x in self.groups if x.kind == Group.Kind.OFFICE and not x.secret]

    @property
    def styles(self) -> list[str]:
        return list(dict.fromkeys([*self.offices, *self.titles]))

    @property
    def ties(self) -> str:
        others = (x for x in self.groups if x.kind != Group.Kind.OFFICE or x.secret)
        names = (_("%(name)s (secret)") % {"name": x} if x.secret else x.name for x in others)
        visiting = _("Visitor") if self.visitor else ""
        return " · ".join(filter(None, (visiting, self.clan, *names)))

    @property
    def motto(self) -> str:
        return textwrap.shorten(self.public_notes[:400], 120, placeholder="…")


def at_court(member: Member) -> CharacterQuerySet:
    """A mortal made for a scene is listed only so that players can aim at her."""
    passing = Presence.objects.filter(character=OuterRef("pk"), throwaway=True)
    found = Character.objects.filter(publicly_known(), chronicle_id=member.chronicle_id).active()
    return found.filter(Q(player__isnull=False) | ~Exists(passing))


def cast(member: Member) -> CharacterQuerySet:
    return at_court(member).only(*PUBLIC_FIELDS).order_by(*BY_STATUS)


def cast_by_clan(member: Member) -> CharacterQuerySet:
    undeclared = Q(declared_clan="")
    return (
        cast(member)
        .alias(undeclared=undeclared)
        .order_by("undeclared", "declared_clan", *BY_STATUS)
    )


def places(member: Member, offices: bool) -> QuerySet[Membership]:
    """Who of the cast is in which office, or in which other group."""
    found = Membership.objects.visible_to(member).filter(
        publicly_known("character__"), character__status=Status.ACTIVE
    )
    office = Q(group__kind=Group.Kind.OFFICE)
    found = found.filter(office if offices else ~office).select_related("group", "character")
    fields = ("group__name", "group__kind", "group__secret")
    found = found.only(*fields, *(f"character__{x}" for x in PUBLIC_FIELDS))
    return found.order_by("group", "-character__court_status", "character")


def clan_name(member: Member, slug: str) -> str:
    return clan.name if (clan := member.rules.clans.get(slug)) else ""


def courtiers(
    member: Member, characters: list[Character], secret_too: bool = True
) -> list[Courtier]:
    groups = groups_of(member, characters, secret_too)
    return [
        Courtier(**vars(x.public), clan=clan_name(member, x.declared_clan), groups=groups[x.pk])
        for x in characters
    ]


def standing_shown(character: Character) -> list[str]:
    return [_("Status %(n)d") % {"n": character.court_status}, *character.titles]
