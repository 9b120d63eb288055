"""Somebody who perceives two places follows a second scene, and learns what a bystander would."""

from datetime import timedelta

import pytest

from conflicts.services import combat, effects, scenes
from conflicts.services.following import follow_scene
from tests.cast import Api, signed_in


@pytest.fixture
def seeing(night):
    """Isolde is in the garden, and watches Elysium."""
    staff = night.storyteller
    scenes.leave_scene(staff, night.scene, night.isolde)
    scenes.start_scene(staff, "Garden", [night.isolde])
    effect = effects.add_effect(staff, night.isolde, user=night.isolde, power="clairvoyance")
    signed_in(night.player).post(night.url("follow-scene", effect.pk), {"code": night.scene.code})
    return effect


def followed(night, effect):
    return Api(night.player).get(f"effects/{effect.pk}/followed/")


def test_she_sees_who_is_there_and_a_hidden_fighter_changes_nothing(night, seeing):
    staff = night.storyteller
    night.use(night.wren, "unseen-passage")
    combat.set_order(staff, night.scene, {night.mateo: 9, night.wren: 7, night.jenny: 2})

    def all_she_gets():
        page = signed_in(night.player).get(night.url("follow-scene", seeing.pk))
        return followed(night, seeing).json(), page.context["panel"].digest

    before = all_she_gets()
    assert [x["name"] for x in before[0]["characters"]] == ["Jenny", "Mateo", "Selene"]
    combat.advance(staff, night.scene)
    night.dominate(night.selene, night.mateo)
    assert all_she_gets() == before
    combat.advance(staff, night.scene)
    assert followed(night, seeing).json()["count"] == 2


def test_she_cannot_act_there_and_nobody_there_sees_her(night, seeing):
    assert Api(night.player).get(f"scenes/{night.scene.pk}/").status_code == 404
    sent = {"character": night.isolde, "power": "compel", "targets": [night.mateo]}
    assert Api(night.player).post("activations/", had_attention=True, **sent).status_code == 404
    assert "Isolde" not in signed_in(night.other).get(night.url("tonight")).text
    assert night.scene.deeds.first().text == "Isolde follows this scene by Clairvoyance"


@pytest.mark.parametrize("how", ["clock", "choice", "scene", "stop"])
def test_it_lasts_no_longer_than_the_power_or_the_scene(night, seeing, clock, how):
    staff = night.storyteller
    assert followed(night, seeing).status_code == 200
    {
        "clock": lambda: clock.shift(timedelta(minutes=30)),
        "choice": lambda: effects.end_effect(night.player, seeing),
        "scene": lambda: scenes.end_scene(staff, night.scene),
        "stop": lambda: follow_scene(night.player, seeing, ""),
    }[how]()
    assert followed(night, seeing).status_code == 404


def test_a_renewal_goes_on_following(night, seeing):
    again = effects.add_effect(
        night.storyteller, night.isolde, user=night.isolde, power="clairvoyance"
    )
    assert followed(night, again).json()["name"] == "Elysium"


def test_only_the_user_of_such_a_power_follows_by_it(night):
    shared = effects.add_effect(
        night.storyteller, night.mateo, user=night.isolde, power="share-the-senses", revealed=True
    )
    command = night.dominate(night.isolde, night.jenny)
    for member, effect in ((night.other, shared), (night.player, command)):
        reply = Api(member).post(f"effects/{effect.pk}/follow/", code=night.scene.code)
        assert reply.status_code == 403
    assert Api(night.player).post(f"effects/{shared.pk}/follow/", code="NONE").status_code == 400
