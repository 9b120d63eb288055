from collections import defaultdict
from collections.abc import Iterable, Mapping
from uuid import UUID

from django.db.models import Count

from characters.models import Character
from characters.models.character import CharacterQuerySet
from characters.queries.story import texts_under
from chronicles.models import GameDate, Member
from rulebook.character.sheet import Sheet, trait_name
from rulebook.core.words import fold
from rulebook.rulesets.rules import Rules
from story.models import Group, Membership

ON_SHEETS = (Group.Kind.SECT, Group.Kind.COVENANT, Group.Kind.COTERIE)
NO_GROUP = {"none", "n/a", "independent", "unaligned"}


def keeps_court(member: Member) -> bool:
    return Membership.objects.keeping_court(member).exists()


def rules_on_court(member: Member) -> bool:
    return member.is_storyteller or keeps_court(member)


def among(
    member: Member,
    characters: CharacterQuerySet,
    group: Group | None = None,
    game: GameDate | None = None,
) -> CharacterQuerySet:
    """Those who are in the group, and who came to the game, as far as the member may know."""
    if group:
        known = Membership.objects.visible_to(member).filter(group=group)
        characters = characters.filter(pk__in=known.values("character"))
    return characters.filter(attendance__game=game) if game else characters


def members_of(member: Member, groups: Iterable[Group]) -> dict[UUID, list[UUID]]:
    known = Membership.objects.visible_to(member).filter(group__in=groups)
    found = defaultdict(list)
    for group, character in known.order_by("character").values_list("group", "character"):
        found[group].append(character)
    return found


def sizes_of(member: Member, groups: Iterable[Group]) -> dict[UUID, int]:
    known = Membership.objects.visible_to(member).filter(group__in=groups)
    return dict(known.order_by().values_list("group").annotate(Count("pk")))


def groups_of(
    member: Member, characters: Iterable[Character], secret_too: bool = True
) -> dict[UUID, list[Group]]:
    known = Membership.objects.visible_to(member).filter(character__in=characters)
    known = known if secret_too else known.filter(group__secret=False)
    found = defaultdict(list)
    for one in known.select_related("group").defer("group__description").order_by("group"):
        found[one.character_id].append(one.group)
    return found


def named_on_sheet(rules: Rules, sheet: Sheet, details: Mapping[str, str]) -> list[tuple[str, str]]:
    """The kind and name of each group that a sheet has as a choice, or as text."""
    found = []
    for kind in ON_SHEETS:
        if slug := sheet.choice(kind):
            name = trait_name(rules, f"{kind}:{slug}")
        else:
            name = next(iter(texts_under(details, kind)), "")
        if name and name.casefold() not in NO_GROUP:
            found.append((kind.value, name[:120]))
    return found


def by_name(member: Member) -> dict[str, Group]:
    """By folded name, of any kind but an office: a file must not publish a secret group's twin."""
    found = Group.objects.visible_to(member).exclude(kind=Group.Kind.OFFICE)
    return {fold(x.name): x for x in found.reverse()}
