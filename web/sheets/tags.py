from typing import Any

from django import template

from characters.models import Character
from characters.queries.roster import domitor_for
from chronicles.models import Member
from disciplines.queries.evidence import ties_of
from rulebook.learning.checks import THRALL_DRINKS

register = template.Library()


@register.inclusion_tag("sheets/_ties.html")
def ties(member: Member, character: Character) -> dict[str, Any]:
    """A sheet's blood bonds, domitor and ghouls."""
    return {
        "member": member,
        **ties_of(member, character),
        "thrall": THRALL_DRINKS,
        "domitor": character.creature == "ghoul" and domitor_for(member, character),
    }
