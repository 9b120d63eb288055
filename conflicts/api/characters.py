from typing import Any

from characters.api import shapes
from characters.api.characters import Sheets
from chronicles.web.api import route
from chronicles.writing import locked
from conflicts.services.status import set_status


class Characters(Sheets):
    @route(shapes.CharacterChange, shapes.Character)
    def partial_update(self, status: str = "", **data: Any) -> Any:
        # Locked from reading the version to the last change.
        with locked(self.member), shapes.faults_by_field():
            character = self.edit(**data)
            if status and status != character.status:
                character = set_status(self.member, character, status)
        return self.facts(character)
