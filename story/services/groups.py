from collections.abc import Collection, Iterable, Mapping
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.http import Http404
from django.utils.translation import gettext as _

from characters.models import Character
from characters.models.character import publicly_known
from chronicles.core.services import log, reload_visible, required, service
from chronicles.models import Member, Role
from rulebook.character.sheet import Sheet
from rulebook.core.words import fold
from story.models import Group, Membership
from story.queries.groups import by_name, named_on_sheet

Named = Mapping[tuple[str, str], Collection[UUID]]  # members, by a group's kind and name


def _save(member: Member, group: Group, members: Iterable[UUID] | None, **fields: Any) -> Group:
    for field, value in fields.items():
        setattr(group, field, value)
    group.name = required(group.name, "name")
    if group.keeps_court and group.kind != Group.Kind.OFFICE:
        raise ValidationError({"keeps_court": _("Only an office can act as the Harpy.")})
    group.save()
    if members is not None:
        wanted = set(members)
        if Character.objects.open_to(member).filter(pk__in=wanted).count() < len(wanted):
            raise Http404
        group.memberships.exclude(character__in=wanted).delete()
        _add(group, wanted)
    return group


def _add(group: Group, characters: Iterable[UUID]) -> int:
    new = set(characters) - set(group.memberships.values_list("character", flat=True))
    joining = [Membership(group=group, character_id=pk) for pk in new]
    return len(Membership.objects.bulk_create(joining, batch_size=500))


@service(Role.STORYTELLER)
def create_group(member: Member, /, members: Iterable[UUID] = (), **fields: Any) -> Group:
    group = _save(member, Group(chronicle_id=member.chronicle_id), members, **fields)
    log(member, _("made the group %(name)s"), name=group)
    return group


@service(Role.STORYTELLER)
def change_group(
    member: Member, /, group: Group, members: Iterable[UUID] | None = None, **fields: Any
) -> Group:
    """`members` replaces them all."""
    group = reload_visible(Group.objects.visible_to(member), group)
    log(member, _("changed the group %(name)s"), name=group)
    return _save(member, group, members, **fields)


@service(Role.STORYTELLER)
def remove_group(member: Member, group: Group) -> None:
    group = reload_visible(Group.objects.visible_to(member), group)
    log(member, _("removed the group %(name)s"), name=group)
    group.delete()


@service(Role.STORYTELLER)
def join_named(member: Member, named: Named) -> int:
    """Makes those of the groups that are not here. Returns how many places were filled.

    A new group with no listed member is secret, or its name would tell of the unlisted ones.
    """
    here = by_name(member)
    joined = 0
    listed = set(
        Character.objects.open_to(member).filter(publicly_known()).values_list("pk", flat=True)
    )
    public = {fold(name) for (_kind, name), pks in named.items() if listed.intersection(pks)}
    for (kind, name), characters in named.items():
        if fold(name) not in here:
            secret = fold(name) not in public
            here[fold(name)] = create_group(member, name=name, kind=kind, secret=secret)
        joined += _add(here[fold(name)], characters)
    return joined


@service(Role.STORYTELLER)
def join_from_sheets(member: Member) -> int:
    """Players write on their own sheets, so this admits nobody to a secret group."""
    named: dict[tuple[str, str], list[UUID]] = {}
    secret = {name for name, group in by_name(member).items() if group.secret}
    found = Character.objects.open_to(member).active().filter(visitor=False)
    for pk, traits, details in found.values_list("pk", "traits", "details"):
        for group in named_on_sheet(member.rules, Sheet(traits=traits), details):
            if fold(group[1]) not in secret:
                named.setdefault(group, []).append(pk)
    return join_named(member, named)
