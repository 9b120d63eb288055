from typing import Any

from characters.api import serializers
from characters.api.characters import Sheets
from chronicles.core.services import locked
from chronicles.core.web.api import route
from conflicts.services.status import set_status


class Characters(Sheets):
    @route(serializers.CharacterChange, serializers.Character)
    def partial_update(self, status: str = "", **data: Any) -> dict[str, Any]:
        # Locked from reading the version to the last change.
        with locked(self.member), serializers.faults_by_field():
            character = self.edit(**data)
            if status and status != character.status:
                character = set_status(self.member, character, status)
        return self.facts(character)
