"""What a printed sheet shows besides the character's own record."""

from collections.abc import Sequence
from uuid import UUID

from django.utils.translation import gettext as _

from characters.models import Character, Portrait
from disciplines.queries.evidence import bonds


def portraits_of(characters: Sequence[Character]) -> dict[UUID, bytes]:
    found = Portrait.objects.filter(pk__in=[x.portrait_id for x in characters if x.portrait_id])
    return {pk: bytes(image) for pk, image in found.values_list("character", "image")}


def ties_of(characters: Sequence[Character]) -> dict[UUID, dict[str, str]]:
    """Whoever prints it, paper is handed to the player. So it names nobody unknown to her."""
    drunk = bonds([x.pk for x in characters])
    ids = {donor for _drinker, donor in drunk} | {x.domitor_id for x in characters if x.domitor_id}
    others = Character.objects.in_bulk(ids)

    def ties(character: Character) -> dict[str, str]:
        def name(pk: UUID) -> str:
            return character.name_on_sheet(others[pk])

        own = [f"{name(donor)} × {n}" for (pk, donor), n in drunk.items() if pk == character.pk]
        domitor = character.domitor_id if character.creature == "ghoul" else None
        return {
            _("Domitor"): name(domitor) if domitor else "",
            _("Blood bonds"): " · ".join(sorted(own)),
        }

    return {character.pk: ties(character) for character in characters}
