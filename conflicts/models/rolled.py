from django.db import models

from conflicts.models.deeds import NightRecord
from rulebook.core.dice import Part, Roll


class Rolled(NightRecord):
    """The terms of a pool as they stood, and every die that was rolled for it."""

    terms = models.JSONField(default=list, blank=True)  # [name, dice]
    throws = models.JSONField(default=list, blank=True)  # [dice, successes], one for each round

    class Meta:
        abstract = True

    @property
    def parts(self) -> list[Part]:
        return [Part(*term) for term in self.terms]

    @property
    def pool(self) -> int | None:
        return sum(part.dice for part in self.parts) if self.terms else None

    @property
    def rolls(self) -> list[Roll]:
        return [Roll(*throw) for throw in self.throws]
