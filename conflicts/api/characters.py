from typing import Any

from characters.api import serializers
from characters.api.characters import Sheets
from characters.models import Character, Status
from chronicles.core.services import locked
from chronicles.core.web.api import action, route
from chronicles.models import Role
from conflicts.services.status import set_status
from disciplines.api.drafts import Draft
from disciplines.services.drafts import allow_rewrite


class Characters(Sheets):
    @route(serializers.CharacterChange, serializers.Character)
    def partial_update(
        self, status: str = "", death_confirmed: bool = True, **data: Any
    ) -> dict[str, Any]:
        # Locked from reading the version to the last change.
        with locked(self.member), serializers.faults_by_field():
            death = {x: data.pop(x) for x in ("died_on", "cause_of_death") if x in data}
            character = self.edit(**data)
            read = serializers.death_facts(character)  # a program may send back all that it read
            death = {key: x for key, x in death.items() if x != read[key]}
            confirms = status == Status.DEAD and death_confirmed and self.member.is_storyteller
            if death or confirms or status not in ("", character.status):
                character = set_status(self.member, character, status or character.status, **death)
        return self.facts(character)

    @action("post", gives=Draft, status=201, role=Role.STORYTELLER)
    def rewrite(self) -> Character:
        """A draft with all the XP that she has earned. 409 if one is open already."""
        return allow_rewrite(self.member, Character(pk=self.kwargs["id"]))
