"""Questions about who is in the chronicle."""

from django.db.models import IntegerField
from django.db.models.fields.json import KeyTextTransform
from django.db.models.functions import Cast

from characters.models import Character, Status
from characters.models.character import CharacterQuerySet
from chronicles.models import Member
from rulebook.learning.checks import teaching_clans


def _with_dots(found: CharacterQuerySet, discipline: str, dots: int) -> CharacterQuerySet:
    rating = Cast(KeyTextTransform(f"discipline:{discipline}", "traits"), IntegerField())
    return found.alias(rating=rating).filter(rating__gte=dots)


def narrowed(
    member: Member,
    q: str = "",
    clan: str = "",
    discipline: str = "",
    dots: int = 1,
    can_teach: str = "",
    status: str = "",
) -> CharacterQuerySet:
    # A question about sheets is asked only of those that the member may read.
    probing = clan or discipline or can_teach or status
    found = Character.objects.open_to(member) if probing else Character.objects.visible_to(member)
    found = found.filter(status=status) if status else found.exclude(status=Status.WITHDRAWN)
    if clan:
        found = found.filter(clan=clan)
    if discipline:
        found = _with_dots(found, discipline, dots)
    if can_teach:
        found = _with_dots(found, can_teach, 1).active().filter(creature="vampire")
        if (clans := teaching_clans(member.rules, can_teach)) is not None:
            found = found.filter(clan__in=clans)
    found = found.search_with_players(q) if member.is_storyteller else found.search(q)
    return found.select_related("player__user")
