"""End the night changes only what its page listed, and can be undone."""

import html
import re
from datetime import timedelta

import pytest
from django.utils import timezone

from characters.models import Character
from characters.services import games
from chronicles.core.errors import Conflict
from conflicts.models import Activation, Attention, Condition, Deed, Scene
from conflicts.services import combat, conditions, scenes, trackers
from conflicts.services.night import end_night
from tests.cast import Api, signed_in


class Page:
    """The form, as a browser holds it."""

    def __init__(self, night):
        self.browser = signed_in(night.storyteller)
        self.url = night.url("end-night")
        self.read(self.browser.get(self.url))

    def read(self, response):
        self.text = response.text
        self.fields = {"keep": [], "wounds": []}
        for tag in re.findall(r"<input[^>]* name=[^>]*>", self.text):
            said = {name: html.unescape(x) for name, x in re.findall(r'(\w+)="([^"]*)"', tag)}
            if said["type"] == "hidden" or " checked" in tag:
                self.fields.setdefault(said["name"], []).append(said["value"])

    def send(self, url=None, **button):
        self.read(self.browser.post(url or self.url, self.fields | button, follow=True))

    def tap(self, name, value):
        address = re.search(f'formaction="([^"]*)" name="{name}" value="{value}"', self.text)[1]
        self.send(html.unescape(address), **{name: value})


def held():
    return sorted(Condition.objects.current().values_list("slug", flat=True))


def test_a_wound_taken_since_the_page_was_opened_is_not_healed_unseen(night):
    trackers.wound(night.storyteller, night.mateo, 1, "normal")
    page = Page(night)
    page.fields["wounds"] = [str(night.mateo.pk)]
    trackers.wound(night.player, night.isolde, 2, "aggravated")
    page.send()
    assert "Now: Isolde: 2 aggravated" in page.text
    assert (night.level(night.isolde, "health"), Scene.objects.open().count()) == (2, 1)
    page.send()
    assert [night.level(x, "health") for x in (night.isolde, night.mateo)] == [4, 3]


def test_everybody_who_would_be_healed_is_listed(night):
    Character.objects.bulk_create(
        Character(
            chronicle=night.chronicle,
            name=f"Extra {n}",
            folded_name=f"extra {n:03}",
            creature="mortal",
            trackers={"normal": 1},
        )
        for n in range(205)
    )
    page = Page(night)
    assert page.text.count('name="wounds"') == 205
    last = Character.objects.get(name="Extra 204")
    page.fields["wounds"] = [str(last.pk)]
    page.send()
    assert list(Character.objects.exclude(trackers={})) == [last]


def test_the_dead_are_not_listed_and_keep_their_wounds(night):
    trackers.wound(night.storyteller, night.jenny, 3, "normal")
    conditions.add_condition(night.storyteller, night.jenny, "dead")
    Page(night).send()
    assert (Scene.objects.open().count(), night.level(night.jenny, "health")) == (0, 1)


@pytest.mark.parametrize("button", [("remorse", "passed"), ("throw", "loss")])
def test_a_remorse_test_or_a_tally_keeps_the_ticks(night, button):
    Character.objects.filter(pk=night.isolde.pk).update(trackers={"stains": 1, "tally": 1})
    trackers.wound(night.storyteller, night.mateo, 1, "normal")
    prone = conditions.add_condition(night.storyteller, night.mateo, "prone")
    conditions.add_condition(night.storyteller, night.wren, "cursed")
    page = Page(night)
    page.fields |= {"wounds": [str(night.mateo.pk)], "keep": [str(prone.pk)]}
    page.tap(*button)
    assert re.match("Isolde (passed a Remorse|failed the turn)", night.last_deed().text)
    page.send()
    assert (held(), night.level(night.mateo, "health")) == (["prone"], 3)


@pytest.mark.parametrize("way", ["page", "api"])
def test_prone_and_its_like_end_with_the_night_and_lasting_conditions_stay(night, way):
    for slug in ("prone", "grappled", "frenzy", "torpor", "cursed"):
        conditions.add_condition(night.storyteller, night.mateo, slug)
    if way == "page":
        Page(night).send()
    else:
        Api(night.storyteller).post("night/end/")
    assert held() == ["cursed", "torpor"]


def test_after_midnight_a_visitor_who_is_checked_in_for_the_next_game_stays(night, clock):
    sam = night.storyteller
    today = timezone.localdate()
    for name, days in (("Stays", 1), ("Leaves", 0)):
        visitor = night.vampire(name, "brujah")
        Character.objects.filter(pk=visitor.pk).update(visitor=True)
        games.check_in(sam, games.schedule_game(sam, name, today + timedelta(days), 0), visitor)
    clock.shift(timedelta(hours=3))
    Page(night).send()
    found = Character.objects.filter(visitor=True).values_list("name", "status")
    assert dict(found) == {"Stays": "active", "Leaves": "retired"}


def test_undoing_it_brings_back_all_that_it_changed(night):
    sam = night.storyteller
    combat.add_stock(sam, night.scene, "thug", 1)
    Character.objects.filter(pk=night.wren.pk).update(visitor=True)
    combat.set_order(sam, night.scene, {night.isolde: 9})
    night.use(night.mateo, "shapechange", rouse_failures=1)
    night.dominate(night.isolde, night.jenny)
    night.dominate(night.mateo, night.jenny)
    night.use(night.isolde, "entrancement", night.mateo, by=night.player)
    trackers.wound(sam, night.jenny, 4, "normal")
    conditions.add_condition(sam, night.selene, "prone")

    def standing():
        return (
            list(Character.objects.values_list("trackers", "status", "listed")),
            [x.combat() for x in Scene.objects.open()],
            list(Activation.objects.pending()),
            set(Attention.objects.current()),
            night.effects(),
            night.offers(),
            held(),
        )

    before = standing()
    ended = end_night(sam)
    assert all(old != new for old, new in zip(before, standing(), strict=True))
    assert ended.text == "The night ended · Jenny: Normal damage −4 · Mateo: Hunger −1"
    night.undo(ended)
    assert standing() == before
    assert "Night 1" in Page(night).fields["shown"][0]


def test_it_is_not_undone_once_the_next_nights_scene_has_begun(night):
    ended = end_night(night.storyteller)
    scenes.start_scene(night.storyteller, "The docks")
    with pytest.raises(Conflict, match="The docks began"):
        night.undo(ended)
    assert Deed.objects.nights_ends().get() == ended
