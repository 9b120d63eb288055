"""A character's blood bonds, domitor and ghouls, as her sheet shows them."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Q

from characters.models import Character
from characters.queries.roster import domitor_for
from chronicles.models import Member
from disciplines.models import Drink
from rulebook.learning.checks import THRALL_DRINKS


@dataclass(frozen=True)
class Ties:
    bonds: list[tuple[str, int]]  # a donor's name, and the drinks; the strongest first
    domitor: Character | None
    ghouls: list[Character]
    thrall_drinks: int = THRALL_DRINKS


def ties_of(member: Member, character: Character) -> Ties:
    """For a member who may read her sheet in full."""
    drunk = Drink.objects.confirmed().filter(drinker=character).order_by()
    times = Counter(drunk.values_list("donor", flat=True))
    found = list(Character.objects.filter(Q(pk__in=times) | Q(domitor=character)).order_by())
    bound = [(x.name_for(member), times[x.pk]) for x in found if x.pk in times]
    ghouls = [x for x in found if x.domitor_id == character.pk and x.creature == "ghoul"]
    return Ties(
        bonds=sorted(bound, key=lambda bond: (-bond[1], bond[0])),
        domitor=domitor_for(member, character) if character.creature == "ghoul" else None,
        ghouls=sorted((x for x in ghouls if x.is_active), key=str),
    )
