"""Telling something afterwards gives nobody a say that she did not have at the time."""

from datetime import timedelta

import pytest
from django.utils import timezone

from chronicles.models import Member
from conflicts.services import scenes, trackers
from conflicts.services.status import set_status
from story.models import PhoneRecord
from tests.cast import Api
from tests.web.night.phones import Phone
from tests.web.night.test_records import HOUR, hurt, sam, wounds  # noqa: F401

pytestmark = pytest.mark.usefixtures("sam")


def narrator(night):
    nora = night.join("nora", narrator=True)
    night.scene.narrators.create(chronicle=night.chronicle, member=nora)
    return Phone(nora)


def is_in_torpor(character):
    return character.conditions.current().filter(slug="torpor").exists()


@pytest.mark.parametrize("case", ["has the narrator's duty", "recorded it herself", "narrates"])
def test_an_earlier_healing_takes_no_torpor_away(night, clock, case):
    healer = narrator(night) if case == "narrates" else Phone(night.player)
    if case == "has the narrator's duty":
        Member.objects.filter(pk=night.player.pk).update(narrator=True)
    clock.shift(2 * HOUR)
    feller = healer if case == "recorded it herself" else Phone(night.storyteller)
    hurt(feller, night.isolde, night.level(night.isolde, "health"), ago=60)
    feller.record("wound", 10, character=night.isolde, amount=1, kind="aggravated")
    feller.send()
    healer.record("tracker", 30, character=night.isolde, tracker="health", step=1)
    assert healer.outcomes() == ["held"]
    assert is_in_torpor(night.isolde)


def test_a_narrator_reaches_back_no_further_than_her_scene_was_hers(night):
    trackers.wound(night.storyteller, night.isolde, 1, "normal")
    nora = narrator(night)
    hurt(nora, night.isolde)
    assert nora.outcomes() == ["held"]
    test = {"character": night.wren, "traits": ["wits"], "difficulty": 2}
    assert nora.api.post("challenges/preview/", **test).status_code == 200
    assert nora.api.post("challenges/preview/", **test, at=nora.clock - HOUR).status_code == 403


def test_a_narrators_record_stands_after_her_scene_has_ended(night, clock):
    nora = narrator(night)
    clock.shift(HOUR)
    hurt(nora, night.isolde, 2)
    nora.send()
    scenes.end_scene(night.storyteller, night.scene)
    ada = Phone(night.admin)
    hurt(ada, night.isolde, ago=30)
    ada.send()
    assert wounds(night.isolde) == 3


@pytest.mark.parametrize("who", ["player", "admin"])
def test_what_met_a_death_waits_for_a_decision_whatever_arrives(night, who):
    set_status(night.admin, night.isolde, "dead")
    first = Phone(night.storyteller)
    hurt(first, night.isolde, 2)
    first.send()
    set_status(night.admin, night.isolde, "active")
    second = Phone(getattr(night, who))
    second.record("tracker", 30, character=night.isolde, tracker="willpower", step=-1)
    second.send()
    assert PhoneRecord.objects.held().get().kind == "wound"


def test_somebody_removed_over_a_week_ago_is_not_heard(night):
    left_at = timezone.now() - timedelta(days=8)
    Member.objects.filter(pk=night.player.pk).update(left_at=left_at)
    assert Api(night.player).post("night/records/", device="hers").status_code == 404
