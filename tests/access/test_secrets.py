"""A chronicle with secrets gives a player exactly what the same chronicle gives without them.

Every row of every table is sent as that player, before the secrets are planted and after.
"""

import difflib
import re
from contextlib import nullcontext
from dataclasses import replace
from datetime import timedelta
from random import Random
from unittest.mock import patch

import pytest
import time_machine
from django.utils import timezone

from characters.models import Character
from characters.queries.story import LISTS, STORY_NAMES
from characters.services import games
from characters.services.sheets import edit_character
from conflicts.models import Combat, Scene
from conflicts.services import activations, attention, chance, combat, effects, items, scenes
from conflicts.services.challenges import settle_challenge
from conflicts.services.trackers import wound
from disciplines.services import actions, casework, drinks
from story.models import Group, Notice
from story.services.boons import record_boon
from story.services.events import note_for_door, write_report
from story.services.groups import change_group, create_group
from story.services.memories import alter_memory
from story.services.notices import change_notice, mark_read, write_notice
from story.services.plots import create_plot
from story.services.standing import set_standing
from tests.access.beliefs import Beliefs
from tests.access.reading import readable
from tests.access.test_every_url import all_slow_but, send
from tests.access.tour import Tour, undone
from tests.disciplines.downtime import open_period, scheme
from tests.exchange.bring import bring

AN_ID = re.compile("[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
KEYS = re.compile(
    r'name="(once|id|tab|csrfmiddlewaretoken)" value="[\w-]+"|"key":"[^"]+"'
    r'|(id="push" data-key=|"public":)"[\w-]{87}"|/calendar/[0-9a-f]{24}\.ics'
)
POLL = re.compile(r'hx-get="([^"]+seen=\w+)"')
GRAPEVINE = """<grapevine version="3">
<vampire name="Gesa" clan="Ventrue" player="{player}" sire="Mara{secret}">
  <experience unspent="2" earned="2"><entry date="7/24/2018" change="2" type="0" reason="July{secret}"/></experience>
  <traitlist name="Backgrounds"><trait name="Haven" val="2" note="A flat{secret}"/></traitlist>
  <notes>Tall.{secret}</notes>
</vampire></grapevine>"""  # noqa: E501
ROSTER = "Name,Player,Clan,Potence,Plot hooks\nRosa,{player},Brujah,0,{secret}"


class Secrets:
    """The ground for them is laid at once, and `plant` adds nothing but secrets."""

    MARKS = ("zz-notes", "zz-grapevine", "zz-column", "zz-effect", "zz-answer", "zz-diary")
    MARKS += ("Zz-unlisted", "zz-armour", "zz-cabal", "zz-boon", "zz-report", "zz-door")
    MARKS += ("zz-truth", "zz-held", "zz-whisper", "zz-plot", "zz-aside", "zz-memory")
    MARKS += ("zz-story", "zz-words")

    def __init__(self, world, who):
        self.world = world
        self.staff = world.storyteller
        seats = [(world.player, world.hero), (world.other, world.rival)]
        (self.viewer, self.mine), (self.fellow, self.theirs) = seats[:: 1 if who == "owner" else -1]
        self.watcher = world.vampire(
            "Wren", "malkavian", fields={"listed": True}, obfuscate=["unseen-passage"]
        )
        if not world.chronicle.periods.exists():
            open_period(world, actions=9)
        self.action = scheme(self.mine)
        games.schedule_game(self.staff, "Last month", timezone.localdate() - timedelta(30))
        self.rumour = write_notice(self.staff, {"everyone": True}, text="Holt", rumour=True)
        self.memory = alter_memory(self.staff, self.mine, believes="A quiet night")
        self.imported = self.bring_files("", "")

    def bring_files(self, grapevine, column):
        files = [GRAPEVINE.format(player=self.viewer, secret=grapevine)]
        files.append(ROSTER.format(player=self.viewer, secret=column))
        return [bring(self.staff, x, replace=True)["characters"][0]["id"] for x in files]

    def plant(self):
        staff = self.staff
        mine = self.mine
        theirs = self.theirs
        edit_character(staff, mine, {"storyteller_notes": "zz-notes"})
        self.bring_files("[ST]zz-grapevine[/ST]", "zz-column")
        actions.answer_action(staff, self.action, "zz-answer", hold=True)
        curse = effects.add_effect(staff, mine, user=self.watcher, name="zz-effect")
        figures = {"pool": -3, "defence": -1, "health": 2, "potency": 1}
        curse.modifiers = [{"on": "target", "changes": x, "by": n} for x, n in figures.items()]
        curse.modifiers += [{"on": "target", "changes": "pool", "by": 1, "tick": "zz-effect"}]
        curse.save()

        unlisted = self.world.vampire("Zz-unlisted", "tremere", xp=5, auspex=2)
        scenes.start_scene(staff, "Zz-unlisted’s crypt", [unlisted])
        for game in self.world.chronicle.games.filter(attendance__isnull=False).distinct():
            games.check_in(staff, game, unlisted)

        wound(self.fellow, theirs, 1, "aggravated")
        edit_character(staff, theirs, {"skill:athletics": 4, "skill:brawl": 4}, reason="Trained")
        items.create_item(staff, theirs, name="zz-armour", gear=["deflecting", "devastating"])
        settle_challenge(staff, theirs, mine, traits=["wits"], against=["wits"], throw="win")
        edit_character(self.fellow, theirs, {"notes": "zz-diary"})
        story = {
            part: ["Holt zz-story"] if part in LISTS else "Holt zz-story" for part in STORY_NAMES
        }
        edit_character(staff, theirs, story)
        drinks.log_drink(self.fellow, theirs, mine, secret=True)
        scheme(theirs, "zz-diary")
        self.hide_a_fighter()
        self.plot_at_court(unlisted)
        self.plot_the_story()

    def plot_the_story(self):
        """Each says “Holt”, which the tables search for."""
        staff = self.staff
        mine = self.mine
        theirs = self.theirs
        for notice in Notice.objects.visible_to(self.viewer):
            change_notice(staff, notice, truth="Holt zz-truth", source="zz-truth")
        change_notice(staff, self.rumour, truth="Holt zz-truth")
        mark_read(self.fellow, self.rumour)
        write_notice(staff, {"everyone": True}, hold=True, text="Holt zz-held")
        write_notice(staff, {"characters": [theirs.pk]}, text="Holt zz-whisper")
        create_plot(staff, name="Holt zz-plot", characters=[mine.pk], actions=[self.action.pk])
        for action in mine.downtime_actions.exclude(status="draft"):
            casework.comment(staff, action, "Holt zz-aside", staff_only=True)
            casework.assign_action(staff, action, staff)
        draft = actions.save_action(self.fellow, theirs, "Holt zz-diary", target=mine)
        actions.submit_action(self.fellow, draft)
        actions.save_action(self.fellow, theirs, "Holt zz-diary", helpers=[mine.pk])
        memory = alter_memory(
            staff, mine, self.memory.pk, self.memory.believes, "zz-memory", theirs
        )
        assert memory == self.memory
        effects.add_effect(
            staff, mine, user=self.watcher, power="cloud-memory", words="Holt zz-words"
        )

    def plot_at_court(self, unlisted):
        staff = self.staff
        theirs = self.theirs
        for kind in ("office", "coterie"):
            create_group(staff, name="zz-cabal", kind=kind, secret=True, members=[theirs.pk])
        for group in Group.objects.visible_to(self.viewer):
            members = [*group.memberships.values_list("character", flat=True), unlisted.pk]
            change_group(staff, group, members=members)
        set_standing(staff, unlisted, 5, ["zz-title"])
        record_boon(staff, theirs, self.watcher, "life", "zz-boon", secret=True)
        record_boon(staff, theirs, unlisted, "life", "zz-boon")
        note_for_door(staff, self.mine, "zz-door")
        for game in self.world.chronicle.games.filter(date__lte=timezone.localdate()):
            write_report(self.fellow, game, "zz-report")
            games.change_game(staff, game, staff_notes="zz-notes")

    def hide_a_fighter(self):
        staff = self.staff
        watcher = self.watcher
        activations.use_power(staff, watcher, "unseen-passage", rouse_failures=0)
        for scene in Scene.objects.visible_to(self.viewer):
            scenes.add_to_scene(staff, scene, [watcher])
            attention.record_attention(staff, scene, watcher, self.mine, "gaze")
            if Combat.objects.filter(scene=scene).exists():
                for_now = Combat.objects.get(scene=scene).count
                combat.set_order(staff, scene, {watcher: for_now - 1}, keep_others=True)
                assert combat.advance(staff, scene).count == for_now - 1

    def rows(self, rows):
        """What is asked of the hero is asked of the imported characters too."""
        hero = self.world.hero
        about_her = [x for x in rows if x.method == "get" and hero in (*x.args, *x.data.values())]
        return rows + [
            replace(
                row,
                args=tuple(other if x == hero else x for x in row.args),
                data={key: other if x == hero else x for key, x in row.data.items()},
            )
            for row in about_her
            for other in Character.objects.filter(pk__in=self.imported)
        ]


def everything(tour, rows, who):
    """Each reply and the page that it leads to, but for the keys and ids that are made afresh."""
    seen = []
    for row in rows:
        chance.source = Random(1)
        same_code = patch("chronicles.models.members.secrets", token_hex=lambda size: "c0" * size)
        with undone(), same_code if row.name == "new-device-code" else nullcontext():
            replies = [send(tour.be(who), row, row.url(tour.world))]
            if replies[0].status_code == 302:
                replies.append(tour.client.get(replies[0].url, follow=True))
            text = KEYS.sub("", "\n".join(map(readable, replies)))
        seen.append(text if row.method == "get" else AN_ID.sub("id", re.sub(r"seen=\w+", "", text)))
    return seen


def differences(rows, before, after):
    for row, old, new in zip(rows, before, after, strict=True):
        if old != new:
            pieces = [re.split(r"\n|(?<=[,>])", text) for text in (old, new)]
            lines = [x for x in difflib.unified_diff(*pieces, n=0) if x[0] in "+-"]
            yield f"{row.method} {row.name} {row.data}: {lines[2:12]}"


def changed_polls(tour, polls, who):
    headers = {"HX-Request": "true"}
    return [url for url in polls if tour.be(who).get(url, headers=headers).status_code != 204]


@pytest.fixture(autouse=True)
def _own_dice(monkeypatch):
    monkeypatch.setattr(chance, "source", Random(1))


@pytest.mark.parametrize("who", ["owner", "other"])
@pytest.mark.parametrize("table", all_slow_but("conflicts"))
def test_secrets_change_nothing_that_a_player_gets(db, table, who):
    tour = Tour(table)
    secrets = Secrets(tour.world, who)
    rows = secrets.rows(tour.rows)
    with time_machine.travel(timezone.now(), tick=False):
        before = everything(tour, rows, who)
        secrets.plant()
        polls = {url for page in before for url in POLL.findall(page)}
        stirred = changed_polls(tour, polls, who)
        faults = [*differences(rows, before, everything(tour, rows, who)), *stirred]
    assert not faults, "\n".join(faults)
    assert polls or table != "conflicts"


def what_she_gets(tour, truth):
    """Everything that the hero's player can fetch, and the slip that staff print for her."""
    with undone(), time_machine.travel(tour.began, tick=False) as clock:
        beliefs = Beliefs(tour.world, truth, clock)
        rows = [x for x in tour.rows if x.method == "get"] + beliefs.rows()
        seen = everything(tour, rows, "owner") + everything(tour, [beliefs.SLIPS], "storyteller")
    return [*rows, beliefs.SLIPS], [AN_ID.sub("id", re.sub(r"seen=\w+", "", x)) for x in seen]


@pytest.mark.parametrize("table", all_slow_but("story"))
def test_the_truth_behind_a_belief_changes_nothing_that_her_player_gets(db, table):
    tour = Tour(table)
    tour.began = timezone.now()
    rows, one = what_she_gets(tour, Beliefs.TRUTHS[0])
    _rows, other = what_she_gets(tour, Beliefs.TRUTHS[1])
    faults = list(differences(rows, one, other))
    assert not faults, "\n".join(faults)
    assert [x for x in Beliefs.KINDS if f"believed-{x}" not in "".join(one)] == []


@pytest.mark.slow
def test_staff_find_every_secret_by_the_same_walk(db):
    tour = Tour("files")
    secrets = Secrets(tour.world, "owner")
    secrets.plant()
    rows = secrets.rows(tour.rows)
    seen = everything(tour, rows, "admin")
    assert [mark for mark in Secrets.MARKS if mark not in "".join(seen)] == []
    printed = [text for row, text in zip(rows, seen, strict=True) if row.name == "print"]
    assert "Zz-unlisted" in "".join(printed)
