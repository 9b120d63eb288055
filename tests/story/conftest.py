import pytest

from story.services.groups import create_group
from tests.cast import Cast


class Court(Cast):
    """Pia's Isolde, Otto's Mateo, Hana's Jenny, who is the Harpy, and two of the storytellers'."""

    def __init__(self, ruleset="lotn"):
        super().__init__(ruleset)
        self.harpy = self.join("hana")
        self.isolde = self.vampire("Isolde", "ventrue", self.player)
        self.mateo = self.vampire("Mateo", "gangrel", self.other)
        self.jenny = self.vampire("Jenny", "nosferatu", self.harpy)
        self.prince = self.vampire("Aurelian", "ventrue", fields={"listed": True})
        self.hidden = self.vampire("The Listener", "nosferatu")
        self.office = self.group("Harpy", self.jenny, kind="office", keeps_court=True)

    def group(self, name, *members, **fields):
        return create_group(self.storyteller, name=name, members=[x.pk for x in members], **fields)


@pytest.fixture
def court(db):
    return Court()
