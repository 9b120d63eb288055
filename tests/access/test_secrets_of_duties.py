"""A chronicle with secrets gives a helper what the same chronicle gives without them.

She is told none that a player is not, and none about the characters whom her duty brings her near.
"""

import re
from copy import copy
from random import Random

import pytest
import time_machine
from django.utils import timezone

from characters.models import Character
from characters.queries.story import LISTS, STORY_NAMES
from characters.services.sheets import edit_character
from chronicles.models import Duty
from chronicles.services.concerns import raise_concern
from chronicles.services.safety import write_record
from conflicts.models import Item
from conflicts.services import attention, chance, effects, items, scenes
from conflicts.services.narrators import set_narrators
from disciplines.services import drinks
from story.models import DoorNote
from story.services.boons import record_boon
from story.services.events import note_for_door
from story.services.groups import create_group
from story.services.memories import alter_memory
from story.services.notices import write_notice
from story.services.plots import create_plot
from tests.access.helpers import helpers, routes_opened_by
from tests.access.table import PEOPLE
from tests.access.test_every_url import LONG_WALK, TABLES
from tests.access.test_secrets import POLL, Secrets, changed_polls, differences, everything
from tests.access.tour import Tour
from tests.cast import signed_in
from tests.disciplines.downtime import scheme

SCENE_CODE = re.compile(r'(class="code">|"code":")[A-Z0-9]{5}\b')


class HelpersSecrets(Secrets):
    """The helper and a stranger take the players' seats, and the tables' characters are near."""

    def __init__(self, world, duty, helper):
        self.duty = duty
        self.near = [
            x for x in (world.hero, world.rival) if Character.objects.get(pk=x.pk).is_active
        ]
        unaudited = duty == Duty.AUDITOR  # that a sheet was edited by hand is hers to know
        seats = copy(world)
        seats.player = helper
        seats.other = world.join("stella")
        seats.hero = world.vampire("Nadia", "toreador", helper)
        seats.rival = world.vampire("Stellan", "brujah", seats.other, fields={"visitor": unaudited})
        super().__init__(seats, "owner")
        self.crypt = scenes.start_scene(self.staff, "The crypt", self.near)
        self.note = note_for_door(self.staff, world.rival, "Nothing much")

    def plant(self):
        super().plant()
        write_record(self.fellow, veils=["zz-veil"], on_club_list=False, read_by_safety=False)
        DoorNote.objects.filter(pk=self.note.pk).update(text="zz-door")
        for character in self.near:
            self.plant_about(character)
        for item in Item.objects.all():
            items.edit_item(self.staff, item, staff_text="zz-item")
        first, second = self.near
        attention.record_attention(self.staff, self.crypt, first, second, "gaze")
        set_narrators(self.staff, self.crypt, [])

    def plant_about(self, character):
        staff = self.staff
        story = {x: ["Holt zz-story"] if x in LISTS else "Holt zz-story" for x in STORY_NAMES}
        edit_character(staff, character, story | {"storyteller_notes": "Holt zz-notes"})
        edit_character(character.player, character, {"notes": "Holt zz-diary"})
        scheme(character, "Holt zz-diary")
        drinks.log_drink(staff, character, self.watcher, secret=True)
        create_plot(staff, name="Holt zz-plot", characters=[character.pk])
        create_group(staff, name="zz-cabal", kind="coterie", secret=True, members=[character.pk])
        record_boon(staff, character, self.watcher, "life", "zz-boon", secret=True)
        write_notice(staff, {"characters": [character.pk]}, text="Holt zz-whisper")
        alter_memory(staff, character, believes="zz-memory", truth="zz-memory")
        effects.add_effect(staff, self.mine, user=character, name="zz-effect")
        raise_concern(character.player, "Holt zz-report", not_for=[self.viewer.pk])
        if self.duty != Duty.AUDITOR:
            self.world.award(character, 1, "zz-award")
        if self.duty != Duty.NARRATOR:
            effects.add_effect(staff, character, user=self.watcher, name="zz-effect")


def _rows(tour, duty):
    """What her duty opens, and all that a player may read. `test_every_url` has the refusals."""
    opened = routes_opened_by(duty)
    other = PEOPLE.split().index("other")
    return [
        row
        for row in tour.rows
        if row.name in opened or (row.method == "get" and row.expected.split()[other] != "403")
    ]


def _gets(tour, rows, duty):
    """A scene that she opens has a new code each time."""
    return [SCENE_CODE.sub("", text) for text in everything(tour, rows, duty)]


def _cases():
    for table in TABLES:
        for duty in Duty:
            marks = () if table == "duties" else LONG_WALK
            yield pytest.param(table, duty, marks=marks, id=f"{table}-{duty}")


@pytest.mark.parametrize(("table", "duty"), list(_cases()))
def test_secrets_change_nothing_that_a_duty_gets(db, monkeypatch, table, duty):
    monkeypatch.setattr(chance, "source", Random(1))
    tour = Tour(table)
    helper = helpers(tour.world)[duty]
    tour.jars[duty] = signed_in(helper).cookies
    secrets = HelpersSecrets(tour.world, duty, helper)
    rows = _rows(tour, duty)
    with time_machine.travel(timezone.now(), tick=False):
        before = _gets(tour, rows, duty)
        secrets.plant()
        polls = {url for page in before for url in POLL.findall(page) if url.startswith("/")}
        stirred = changed_polls(tour, polls, duty)
        faults = [*differences(rows, before, _gets(tour, rows, duty)), *stirred]
    assert not faults, "\n".join(faults)
